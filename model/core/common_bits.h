#pragma once

// What the two vendors lay out alike: the select register, DEBUGCTL and the global status.
namespace pmusim::model {

inline constexpr unsigned kSelectUser = 16;
inline constexpr unsigned kSelectKernel = 17;
inline constexpr unsigned kSelectEdge = 18;
inline constexpr unsigned kSelectInterrupt = 20;
inline constexpr unsigned kSelectEnable = 22;
inline constexpr unsigned kSelectInvert = 23;

inline constexpr unsigned kDebugCtl = 0x1d9;
inline constexpr unsigned kLbrsOn = 0;
inline constexpr unsigned kFreezeLbrsOnPmi = 11;
inline constexpr unsigned kFreezeCountersOnPmi = 12;

// In the global status register.
inline constexpr unsigned kLbrsFrozen = 58;
inline constexpr unsigned kCountersFrozen = 59;

}  // namespace pmusim::model
