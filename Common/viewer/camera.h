// A camera that orbits a target, in a right-handed world where y is up.
#ifndef COMMON_VIEWER_CAMERA_H
#define COMMON_VIEWER_CAMERA_H

#include <vector_types.h>

typedef struct {
  float3 target;
  float distance;
  float yaw;    // Radians around y. At 0 the eye is on the +z side of the target, and x is right.
  float pitch;  // Radians above the horizon.
} Camera;

// Where the camera is, and its three unit axes. Pixel (x, y) of a frame looks along
//   forward + ((x + 0.5 - width / 2) * right - (y + 0.5 - height / 2) * up) / focal
// and so a point p, at depth z = dot(p - eye, forward), is drawn at
//   x = width / 2 + focal * dot(p - eye, right) / z,  y = height / 2 - focal * dot(p - eye, up) / z
typedef struct {
  float3 eye, right, up, forward;
  float focal;  // In pixels. The frame's height spans 45 degrees.
} View;

View camera_view(Camera camera, int height);

// Turns by these angles, stopping short of the poles, and moves closer by `steps` of 10%.
void camera_move(Camera *camera, float yaw, float pitch, float steps);

// The same view as a matrix from the world to OpenGL's clip space, column by column.
void camera_matrix(float matrix[16], Camera camera, int width, int height);

#endif
