// A libcuda with just enough in it for the runtime to pass on cuInit's error.
#include "fake.h"

int cuInit(unsigned flags) {
  (void)flags;
  return obey(order("FAKE_INIT", 100));
}

int cuDriverGetVersion(int *version) {
  *version = order("FAKE_VERSION", 99000);
  return 0;
}
