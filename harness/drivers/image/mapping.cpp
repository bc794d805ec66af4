#include "harness/drivers/image/mapping.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <tuple>

#include "harness/support/error.h"

namespace pmusim {
namespace image_detail {
namespace {

constexpr Extent kSpace{PMUSIM_IMAGE_BASE, PMUSIM_MAPPED_END};

void protect(const Extent& extent, int protection) {
  if (mprotect(pointer_to<void>(extent.start), extent.end - extent.start, protection) != 0) {
    throw BuildError(fmt::format("cannot map the driver image: {}", std::strerror(errno)));
  }
}

bool fits_image(Address start, std::size_t size) {
  return start >= PMUSIM_IMAGE_BASE && start < PMUSIM_HEAP_BASE && size <= PMUSIM_HEAP_BASE - start;
}

Layout load(const ElfFile& file, const std::filesystem::path& path) {
  Layout layout{};
  if (fits_image(file.entry(), sizeof layout)) {
    for (const ElfFile::Segment& segment : file.segments()) {
      if (fits_image(segment.address, segment.contents.size())) {
        segment.contents.copy(pointer_to<char>(segment.address), segment.contents.size());
      }
    }
    std::memcpy(&layout, pointer_to<void>(file.entry()), sizeof layout);
  }
  if (layout.magic != PMUSIM_LAYOUT_MAGIC) {
    throw BuildError(fmt::format("{} is not a driver image", path.string()));
  }
  // The hooks keep the image from writing to its code; the host does so to arm marks.
  protect(layout.code, PROT_READ | PROT_WRITE | PROT_EXEC);
  protect({layout.constant.end, PMUSIM_HEAP_BASE}, PROT_NONE);
  protect({PMUSIM_UNDEFINED_BASE, PMUSIM_SHADOW_BASE}, PROT_NONE);
  return layout;
}

}  // namespace

AddressSpace::AddressSpace() {
  void* wanted = pointer_to<void>(kSpace.start);
  const std::size_t size = kSpace.end - kSpace.start;
  if (mmap(wanted, size, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0) != wanted) {
    throw BuildError(fmt::format("cannot map the driver image at {:#x}: {}", kSpace.start,
                                 errno == EEXIST ? "the address is in use" : std::strerror(errno)));
  }
  madvise(wanted, size, MADV_NOHUGEPAGE);  // it is touched sparsely
}

AddressSpace::~AddressSpace() {
  munmap(pointer_to<void>(kSpace.start), kSpace.end - kSpace.start);
}

}  // namespace image_detail

Image::Mapping::Mapping(const std::filesystem::path& path)
    : file(path), layout(image_detail::load(file, path)), memory(layout.constant), marks(layout) {}

const image_detail::FramelessCode* Image::Mapping::frameless_at(Address ip) {
  using image_detail::FramelessCode;
  if (frameless.empty()) {
    frameless.assign(image_detail::pointer_to<FramelessCode>(layout.frameless.start),
                     image_detail::pointer_to<FramelessCode>(layout.frameless.end));
    std::sort(frameless.begin(), frameless.end(), [](const auto& a, const auto& b) {
      return std::tie(a.start, a.end) < std::tie(b.start, b.end);
    });
  }
  const auto found = std::partition_point(frameless.begin(), frameless.end(),
                                          [ip](const auto& code) { return code.end <= ip; });
  return found != frameless.end() && found->start <= ip ? &*found : nullptr;
}

std::string_view Image::Mapping::undefined_at(Address address) const {
  // A per-CPU offset is the distance from somewhere in the image to one of the CPUs' areas.
  constexpr Address kLowestCopy = PMUSIM_UNDEFINED_BASE + PMUSIM_PERCPU_BASE - PMUSIM_HEAP_BASE;
  static_assert(PMUSIM_UNDEFINED_SIZE == PMUSIM_PERCPU_STRIDE && kLowestCopy >= PMUSIM_MAPPED_END);
  if (address >= kLowestCopy && address < PMUSIM_SPACE_END) {
    address = PMUSIM_UNDEFINED_BASE + address % PMUSIM_PERCPU_STRIDE;
  }
  if (address - PMUSIM_UNDEFINED_BASE >= PMUSIM_UNDEFINED_SIZE) {
    return {};
  }
  ElfFile::Symbol nearest{.address = PMUSIM_UNDEFINED_BASE};
  for (const ElfFile::Symbol& symbol : file.symbols()) {
    if (symbol.address >= nearest.address && symbol.address <= address) {
      nearest = symbol;
    }
  }
  return nearest.name;
}

}  // namespace pmusim
