// Presents evidence, layer by layer: as text for people, and as facts for the runner and --json.
#ifndef SHOW_H
#define SHOW_H

#include "evidence.h"

void show_evidence(const Evidence *e);

#endif
