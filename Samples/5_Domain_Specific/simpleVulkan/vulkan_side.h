// The Vulkan half. It hands its memory and its semaphore out as file descriptors.
#ifndef VULKAN_SIDE_H
#define VULKAN_SIDE_H

#include <vulkan/vulkan.h>

#define CHECK_VULKAN(call) check_vulkan((call), #call, __FILE__, __LINE__)
void check_vulkan(VkResult result, const char *call, const char *file, int line);

typedef struct {
  VkInstance instance;
  VkPhysicalDevice gpu;
  VkDevice device;
  uint32_t family;
  VkQueue queue;
  VkCommandPool pool;
  VkSemaphore timeline;
  int timeline_fd;
} Vulkan;

// Starts Vulkan on the GPU with this UUID, or waives the sample.
Vulkan vulkan_open(const char uuid[16]);
void vulkan_close(const Vulkan *vulkan);

// Mirrors the top left quarter of a frame into all four. The shared buffer holds the frame, and
// after it the quarter, whose sides are rounded up.
typedef struct {
  VkBuffer buffer;
  VkImage images[2];
  VkDeviceMemory memory[3];
  VkCommandBuffer commands;
  VkDeviceSize allocated;  // Behind the buffer. It may be more than was asked for.
  int memory_fd;
} Mirror;

Mirror mirror_new(const Vulkan *vulkan, int width, int height);
void mirror_free(const Vulkan *vulkan, const Mirror *mirror);

// Queues one run, which starts when the timeline reaches `start` and then moves it to `end`.
void mirror_submit(const Vulkan *vulkan, const Mirror *mirror, uint64_t start, uint64_t end);

#endif
