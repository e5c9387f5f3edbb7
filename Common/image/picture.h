// A generated picture, for samples that filter one and were given none.
#ifndef COMMON_IMAGE_PICTURE_H
#define COMMON_IMAGE_PICTURE_H

#include "image/image.h"

// Mountains and a lake at dusk: smooth shades, hard edges, fine detail, and grain from --seed.
Image generated_picture(int width, int height);

#endif
