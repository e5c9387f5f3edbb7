// The OpenGL half: a knot of tumbling cubes, some of them lit from within.
#ifndef SCENE_H
#define SCENE_H

unsigned scene_new(void);  // Returns the program.
void scene_draw(unsigned program, const float matrix[16], float time);

#endif
