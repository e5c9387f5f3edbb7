// How the blocks of one kernel pass values to each other with no barrier. A mailbox is a float in
// global memory that starts as a pattern which no value has, and is written once. The value is its
// own flag, so neither side needs a fence, and the exchange costs one write and one read.
#ifndef LLM_MAILBOX_CUH
#define LLM_MAILBOX_CUH

namespace llm {

constexpr unsigned EMPTY_MAILBOX = 0xFFFFFFFF;  // One of the many patterns of NaN.

__device__ inline void post(float *mailbox, float value) {
  *(volatile unsigned *)mailbox = min(__float_as_uint(value), EMPTY_MAILBOX - 1);
}

// One look at two or four adjacent mailboxes. A volatile load goes past the multiprocessor's own
// cache.
__device__ inline float2 peek2(const float *mailboxes) {
  float2 got;
  asm volatile("ld.volatile.global.v2.f32 {%0, %1}, [%2];"
               : "=f"(got.x), "=f"(got.y)
               : "l"(mailboxes));
  return got;
}

__device__ inline float4 peek4(const float *mailboxes) {
  float4 got;
  asm volatile("ld.volatile.global.v4.f32 {%0, %1, %2, %3}, [%4];"
               : "=f"(got.x), "=f"(got.y), "=f"(got.z), "=f"(got.w)
               : "l"(mailboxes));
  return got;
}

__device__ inline bool any_empty(float2 got) {
  return max(__float_as_uint(got.x), __float_as_uint(got.y)) == EMPTY_MAILBOX;
}

__device__ inline bool any_empty(float4 got) {
  return any_empty(float2{got.x, got.y}) | any_empty(float2{got.z, got.w});
}

// A thread's side of all its waits. They end, because the writers are resident and wait only for
// earlier stages. Should a change to the code break that, the thread gives up after a second or two
// in all. It goes on with the empty mailbox's NaN, and so the step chooses LLM_NO_TOKEN.
struct MailReader {
  int tries_left = 1 << 22;

  __device__ bool may_try_again() { return --tries_left > 0; }

  __device__ float4 receive(const float *mailboxes) {
    float4 got;
    do {
      got = peek4(mailboxes);
    } while (any_empty(got) && may_try_again());
    return got;
  }
};

}  // namespace llm

#endif
