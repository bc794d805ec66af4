#include "harness/run/caught_error.h"

namespace pmusim {

std::string CaughtError::what() const {
  return InputError(place, kind == Kind::worker_died ? "the simulator died (" + cause + ")" : cause)
      .what();
}

std::string CaughtError::line() const {
  return (place.file.empty() || kind == Kind::worker_died ? "pmusim: " : "") + what() + '\n';
}

void CaughtError::raise() const {
  switch (kind) {
    case Kind::input:
      throw InputError(place, cause);
    case Kind::patch:
      throw PatchError(place, cause);
    case Kind::build:
      throw BuildError(cause);
    case Kind::worker_died:
      throw WorkerDied(*this);
    default:
      throw std::runtime_error(cause);
  }
}

std::optional<CaughtError> error_from(const std::function<void()>& work) {
  using Kind = CaughtError::Kind;
  try {
    work();
    return std::nullopt;
  } catch (const PatchError& error) {
    return CaughtError{Kind::patch, error.cause(), error.place()};
  } catch (const InputError& error) {
    return CaughtError{Kind::input, error.cause(), error.place()};
  } catch (const BuildError& error) {
    return CaughtError{Kind::build, error.what()};
  } catch (const WorkerDied& death) {
    return death.error;
  } catch (const std::exception& error) {
    return CaughtError{Kind::other, error.what()};
  }
}

}  // namespace pmusim
