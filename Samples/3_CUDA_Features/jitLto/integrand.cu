// The user's plug-in. It is so short that calling it costs more than running it.
__device__ float integrand(float x) { return 3 * x * x + 1; }
