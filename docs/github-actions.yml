# Reviews each commit of a pull request to a kernel tree. Save it as .github/workflows/pmusim.yml, and
# set the repository's variable PMUSIM_DEB to the URL of the package that `./dev package` made on the
# container's Debian.
name: pmusim review
on: pull_request
permissions:
  contents: read
jobs:
  review:
    runs-on: ubuntu-latest
    container:
      image: debian:bookworm
      # The sandbox needs user namespaces. Where the host forbids them all the same, a patch to a
      # build script is refused unless PMUSIM_OPTIONS has --trust-patch.
      options: >-
        --security-opt seccomp=unconfined --security-opt apparmor=unconfined
        --security-opt systempaths=unconfined
    env:
      PMUSIM_DEB: ${{ vars.PMUSIM_DEB }}
      PMUSIM_CACHE: /var/cache/pmusim
      PMUSIM_OPTIONS: --time 60s
      TARGET_SHA: ${{ github.event.pull_request.base.sha }}
      HEAD_SHA: ${{ github.event.pull_request.head.sha }}
    steps:
      # It comes first, since without git the checkout has no history.
      - name: Install
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends ca-certificates curl git zstd
          curl --fail --location --output /tmp/pmusim.deb "$PMUSIM_DEB"
          apt-get install --yes --no-install-recommends /tmp/pmusim.deb
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: /var/cache/pmusim
          key: pmusim-${{ github.event.pull_request.base.sha }}
          restore-keys: pmusim-
      - name: Review
        # The target branch may have moved on, so the base is where the two part.
        run: |
          for depth in 16 128 1024; do
            git fetch --quiet --no-tags --depth="$depth" origin "$TARGET_SHA" "$HEAD_SHA"
            if base=$(git merge-base "$TARGET_SHA" "$HEAD_SHA"); then break; fi
          done
          pmusim review "${base:?the branches part too far back}..$HEAD_SHA" $PMUSIM_OPTIONS \
            --out pmusim-review --html pmusim-review/ --junit pmusim-review/junit.xml
      # Saved apart, so that a review that fails keeps its builds too.
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: /var/cache/pmusim
          key: pmusim-${{ github.event.pull_request.base.sha }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: pmusim-review
          path: pmusim-review
