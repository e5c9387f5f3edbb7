// What the callbacks need to know. NVRTC reads this too, and has float2 and short2 built in.
#ifndef SPECTRA_H
#define SPECTRA_H

#ifndef __CUDACC_RTC__
#include <cuda_runtime.h>
#endif

// All pointers are to GPU memory.
typedef struct {
  const short2 *samples;  // Frames of complex 16-bit samples, as a radio delivers them.
  const float *window;    // A weight for each place in a frame.
  float *power;           // The result: the squared size of each bin.
  unsigned frame_length;
} Spectra;

#endif
