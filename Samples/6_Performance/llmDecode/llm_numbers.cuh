// What all of the decoder's kernels share: reading bf16 and the cursor, and choosing a token.
#ifndef LLM_NUMBERS_CUH
#define LLM_NUMBERS_CUH

#include <cstdint>

#include "llm_decode.h"

// A bf16 is the upper half of a float, so a shift or a mask unpacks it.
__device__ inline float4 unpack_bf16(unsigned first_two, unsigned last_two) {
  return {__uint_as_float(first_two << 16), __uint_as_float(first_two & 0xFFFF0000),
          __uint_as_float(last_two << 16), __uint_as_float(last_two & 0xFFFF0000)};
}

__device__ inline float dot4(float4 a, float4 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

// Eight bf16, which one load brings, times eight floats.
__device__ inline float dot8(uint4 packed, float4 low, float4 high) {
  return dot4(unpack_bf16(packed.x, packed.y), low) + dot4(unpack_bf16(packed.z, packed.w), high);
}

__device__ inline float swiglu(float gate, float up) {
  return __fdividef(gate, 1 + __expf(-gate)) * up;
}

// Both numbers become indices, so neither is trusted.
__device__ inline LlmCursor read_cursor(const LlmStep &step) {
  return {min(max(step.in->token, 0), step.shape.vocabulary - 1),
          min(max(step.in->position, 0), step.capacity - 1)};
}

// Noise with the Gumbel distribution, from SplitMix64's hash of the three numbers.
__device__ inline float gumbel_noise(unsigned seed, int position, int token) {
  uint64_t bits = seed + 0x9E3779B97F4A7C15 * (((uint64_t)position << 32) + token + 1);
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  float uniform = ((unsigned)(bits >> 41) + 0.5F) / (1 << 23);
  return -logf(-logf(uniform));
}

// A token's score above its number, in one integer that is smaller for a higher score. The least
// bid wins. A score that is NaN beats all others, so that a step which went wrong says so.
using TokenBid = unsigned long long;
constexpr TokenBid NO_TOKEN_BID = ~0ULL, FAILED_BID = 0;

__device__ inline int winner(TokenBid bid) { return bid == FAILED_BID ? LLM_NO_TOKEN : (int)bid; }

__device__ inline TokenBid token_bid(const LlmStep &step, int position, int token, float logit) {
  float score = logit;
  if (step.temperature > 0) score += step.temperature * gumbel_noise(step.seed, position, token);
  if (isnan(score)) return FAILED_BID;
  unsigned bits = __float_as_uint(score);
  unsigned rank = bits >> 31 ? bits : bits ^ 0x7FFFFFFF;
  return (TokenBid)rank << 32 | (unsigned)token;
}

inline bool is_valid_llm_step(const LlmStep &step) {
  uintptr_t addresses = (uintptr_t)step.cache | (uintptr_t)step.rotations | (uintptr_t)step.scratch;
  for (const bf16 *array : step.weights) addresses |= (uintptr_t)array;
  return !llm_broken_rule(step.shape) && step.capacity > 0 && step.capacity <= LLM_MAX_CAPACITY &&
         addresses % 16 == 0;
}

#endif
