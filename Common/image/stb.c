// The code of stb's two image headers, with only the decoders that image.h promises.
#ifdef HAVE_STB
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_FAILURE_USERMSG
#include <stb_image.h>
#include <stb_image_write.h>
#else
typedef int NoStb;  // C forbids an empty file.
#endif
