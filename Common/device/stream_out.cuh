// A store of a result that this kernel will not read again, so that L2 keeps the inputs instead.
#ifndef DEVICE_STREAM_OUT_CUH
#define DEVICE_STREAM_OUT_CUH

#include <cstring>
#include <type_traits>

// A type that no one instruction stores gets a plain store.
template <typename T>
__device__ void stream_out(T *to, T value) {
  using Bits = std::conditional_t<sizeof(T) == 16, uint4,
                                  std::conditional_t<sizeof(T) == 8, uint2, unsigned>>;
  if constexpr (sizeof(T) == sizeof(Bits) && alignof(T) == sizeof(Bits)) {
    Bits bits;
    memcpy(&bits, &value, sizeof bits);
    __stcs((Bits *)to, bits);
  } else {
    *to = value;
  }
}

#endif
