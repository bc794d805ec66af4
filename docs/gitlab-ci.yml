# Reviews each commit of a merge request to a kernel tree. Add it to .gitlab-ci.yml, and set the CI/CD
# variable PMUSIM_DEB to the URL of the package that `./dev package` made on the image's Debian.
#
# The sandbox needs user namespaces. Docker allows them if the runner's config.toml has
#   security_opt = ["seccomp=unconfined", "apparmor=unconfined", "systempaths=unconfined"]
# Without them, a patch to a build script is refused unless PMUSIM_OPTIONS has --trust-patch.
pmusim-review:
  image: debian:bookworm
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "1"
    PMUSIM_CACHE: $CI_PROJECT_DIR/.pmusim-cache
    PMUSIM_OPTIONS: --time 60s
  cache:
    key: pmusim-$CI_MERGE_REQUEST_TARGET_BRANCH_NAME
    paths: [.pmusim-cache]
    when: always
  before_script:
    - apt-get update
    - apt-get install --yes --no-install-recommends ca-certificates curl git
    - curl --fail --location --output /tmp/pmusim.deb "$PMUSIM_DEB"
    - apt-get install --yes --no-install-recommends /tmp/pmusim.deb
    - git config --global --add safe.directory "$CI_PROJECT_DIR"
  script:
    # In a merged results pipeline, CI_COMMIT_SHA is a merge that GitLab made.
    - head=${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}
    - |
      for depth in 16 128 1024; do
        git fetch --quiet --no-tags --depth="$depth" origin "$CI_MERGE_REQUEST_DIFF_BASE_SHA" "$head"
        if base=$(git merge-base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" "$head"); then break; fi
      done
    - >
      pmusim review "${base:?the branch has too many commits}..$head" $PMUSIM_OPTIONS
      --out pmusim-review --html pmusim-review/ --junit pmusim-review/junit.xml
  artifacts:
    when: always
    expose_as: pmusim review
    paths: [pmusim-review/]
    reports:
      junit: pmusim-review/junit.xml
