// Maps integer and floating-point keys to codes: unsigned numbers that rise as the keys do.
#ifndef DEVICE_KEY_CODING_CUH
#define DEVICE_KEY_CODING_CUH

#include <type_traits>

// Flipping the sign bit puts negative keys first. A negative float rises as its other bits fall, so
// those are flipped too. `Word` is the unsigned type that holds a key's bits.
template <typename Word>
struct OrderCoding {
  static_assert(std::is_unsigned_v<Word>, "keys are handled as their bits");
  static constexpr int SIGN_SHIFT = 8 * sizeof(Word) - 1;
  Word sign_bit, other_bits;  // The masks to flip.

  __host__ __device__ constexpr OrderCoding(bool has_sign, bool is_float)
      : sign_bit((Word)has_sign << SIGN_SHIFT), other_bits(is_float ? ~Word{0} >> 1 : 0) {}

  __device__ bool changes_keys() const { return sign_bit != 0; }
  __device__ Word encode(Word key) const { return flip_negative(key) ^ sign_bit; }
  __device__ Word decode(Word code) const { return flip_negative(code ^ sign_bit); }

 private:
  __device__ Word flip_negative(Word key) const {
    return key ^ ((std::make_signed_t<Word>)key >> SIGN_SHIFT & other_bits);
  }
};

#endif
