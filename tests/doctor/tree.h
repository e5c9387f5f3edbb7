// A made-up root folder, new for each test.
#ifndef TESTS_DOCTOR_TREE_H
#define TESTS_DOCTOR_TREE_H

extern char tree[];

// cmocka's set-up and tear-down. The tree starts as a healthy machine with one GPU.
int tree_plant(void **state);
int tree_fell(void **state);
#define TREE_TEST(name) cmocka_unit_test_setup_teardown(name, tree_plant, tree_fell)

// Names are relative to the tree. Folders are made as needed, and what was there is replaced.
const char *tree_path(const char *name);  // Valid until the next call of any of these.
void tree_write(const char *name, const char *text);
void tree_link(const char *name, const char *target);
void tree_copy(const char *name, const char *source);
void tree_remove(const char *name);

#define GPU_FOLDER "sys/bus/pci/devices/0000:17:00.0"

#endif
