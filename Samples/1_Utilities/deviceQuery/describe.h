// A GPU's properties, as text and for the report.
#ifndef DESCRIBE_H
#define DESCRIBE_H

// `versions` is the driver's and the runtime's, as in "13.0 / 13.0". Needs no context on the GPU.
void describe(int gpu, const char *versions);

#endif
