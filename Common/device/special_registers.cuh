// Where a warp is running, and when. Preemption may move it, so each call reads anew.
#ifndef DEVICE_SPECIAL_REGISTERS_CUH
#define DEVICE_SPECIAL_REGISTERS_CUH

// The numbers of a GPU's multiprocessors need not be consecutive.
__device__ inline unsigned multiprocessor_id() {
  unsigned id;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(id)::"memory");
  return id;
}

// The warp's slot in its multiprocessor. Slots are dealt to the warp schedulers in turn.
__device__ inline unsigned warp_slot() {
  unsigned slot;
  asm volatile("mov.u32 %0, %%warpid;" : "=r"(slot)::"memory");
  return slot;
}

// threadIdx.x. The compiler cannot move what follows from this one ahead of a loop, where it would
// hold registers that the loop needs.
__device__ inline unsigned thread_here() {
  unsigned thread;
  asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
  return thread;
}

// A timer that all multiprocessors share. It wraps after 4 s, and may tick only once a microsecond.
__device__ inline unsigned gpu_nanoseconds() {
  unsigned now;
  asm volatile("mov.u32 %0, %%globaltimer_lo;" : "=r"(now)::"memory");
  return now;
}

#endif
