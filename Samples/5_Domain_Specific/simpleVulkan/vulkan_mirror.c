// Vulkan's work: from the shared buffer to an image, four blits, and back to the buffer.
#include "sample.h"
#include "vulkan_side.h"

enum { QUARTER, FRAME, BUFFER };
static const VkImageSubresourceLayers COLOUR = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
static const VkImageLayout LAYOUT = VK_IMAGE_LAYOUT_GENERAL;

static VkDeviceMemory allocate(const Vulkan *vulkan, VkMemoryRequirements needs, const void *more) {
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetPhysicalDeviceMemoryProperties(vulkan->gpu, &kinds);
  uint32_t type = 0;
  while (!(needs.memoryTypeBits >> type & 1) ||
         !(kinds.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)) {
    if (++type == kinds.memoryTypeCount) sample_waive("Vulkan has no GPU memory to share");
  }
  VkDeviceMemory memory;
  VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, more, needs.size, type};
  CHECK_VULKAN(vkAllocateMemory(vulkan->device, &info, NULL, &memory));
  return memory;
}

// Both the buffer and its memory must be told that they will be exported.
static void create_shared_buffer(const Vulkan *vulkan, Mirror *mirror, VkDeviceSize bytes) {
  const VkExternalMemoryHandleTypeFlagBits fd = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
  VkExternalMemoryBufferCreateInfo external = {
      .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, .handleTypes = fd};
  VkBufferCreateInfo buffer = {
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .pNext = &external,
      .size = bytes,
      .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  CHECK_VULKAN(vkCreateBuffer(vulkan->device, &buffer, NULL, &mirror->buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(vulkan->device, mirror->buffer, &needs);
  VkExportMemoryAllocateInfo exported = {VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, NULL, fd};
  VkDeviceMemory memory = mirror->memory[BUFFER] = allocate(vulkan, needs, &exported);
  mirror->allocated = needs.size;
  CHECK_VULKAN(vkBindBufferMemory(vulkan->device, mirror->buffer, memory, 0));
  VkMemoryGetFdInfoKHR which = {VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, NULL, memory, fd};
  PFN_vkGetMemoryFdKHR get_fd =
      (PFN_vkGetMemoryFdKHR)vkGetDeviceProcAddr(vulkan->device, "vkGetMemoryFdKHR");
  CHECK_VULKAN(get_fd(vulkan->device, &which, &mirror->memory_fd));
}

static void create_image(const Vulkan *vulkan, Mirror *mirror, int i, VkExtent3D extent) {
  VkImageCreateInfo image = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = VK_FORMAT_R8G8B8A8_UNORM,
      .extent = extent,
      .mipLevels = 1,
      .arrayLayers = 1,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  CHECK_VULKAN(vkCreateImage(vulkan->device, &image, NULL, &mirror->images[i]));
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(vulkan->device, mirror->images[i], &needs);
  mirror->memory[i] = allocate(vulkan, needs, NULL);
  CHECK_VULKAN(vkBindImageMemory(vulkan->device, mirror->images[i], mirror->memory[i], 0));
}

static const VkPipelineStageFlags TRANSFER = VK_PIPELINE_STAGE_TRANSFER_BIT;
static const VkAccessFlags WRITE = VK_ACCESS_TRANSFER_WRITE_BIT, READ = VK_ACCESS_TRANSFER_READ_BIT;

// Finishes the writes to an image. From UNDEFINED, it drops the old contents instead.
static void image_barrier(const Mirror *mirror, int i, VkImageLayout before) {
  VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                  .srcAccessMask = WRITE,
                                  .dstAccessMask = READ | WRITE,
                                  .oldLayout = before,
                                  .newLayout = LAYOUT,
                                  .image = mirror->images[i],
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  vkCmdPipelineBarrier(mirror->commands, TRANSFER, TRANSFER, 0, 0, NULL, 0, NULL, 1, &barrier);
}

// To Vulkan, CUDA is the queue family EXTERNAL, from which it takes the buffer and gives it back.
static void hand_over(const Mirror *mirror, uint32_t from, uint32_t to) {
  VkBufferMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                   .srcAccessMask = WRITE,
                                   .dstAccessMask = READ | WRITE,
                                   .srcQueueFamilyIndex = from,
                                   .dstQueueFamilyIndex = to,
                                   .buffer = mirror->buffer,
                                   .size = VK_WHOLE_SIZE};
  vkCmdPipelineBarrier(mirror->commands, TRANSFER, TRANSFER, 0, 0, NULL, 1, &barrier, 0, NULL);
}

// A blit whose corners are swapped mirrors its source. An odd side's middle is drawn only once.
static void blit_quarters(const Mirror *mirror, int width, int height) {
  for (int i = 0; i < 4; i++) {
    int right = i % 2, lower = i / 2, w = (width + !right) / 2, h = (height + !lower) / 2;
    VkImageBlit blit = {COLOUR,
                        {{0, 0, 0}, {w, h, 1}},
                        COLOUR,
                        {{right ? width : 0, lower ? height : 0, 0},
                         {right ? width - w : w, lower ? height - h : h, 1}}};
    if (w == 0 || h == 0) continue;
    vkCmdBlitImage(mirror->commands, mirror->images[QUARTER], LAYOUT, mirror->images[FRAME], LAYOUT,
                   1, &blit, VK_FILTER_NEAREST);
  }
}

Mirror mirror_new(const Vulkan *vulkan, int width, int height) {
  uint32_t w = (uint32_t)width, h = (uint32_t)height;
  VkBufferImageCopy out = {.imageSubresource = COLOUR, .imageExtent = {w, h, 1}}, in = out;
  in.bufferOffset = 4 * w * h;
  in.imageExtent = (VkExtent3D){(w + 1) / 2, (h + 1) / 2, 1};
  Mirror mirror = {0};
  create_shared_buffer(vulkan, &mirror,
                       in.bufferOffset + 4 * in.imageExtent.width * in.imageExtent.height);
  create_image(vulkan, &mirror, QUARTER, in.imageExtent);
  create_image(vulkan, &mirror, FRAME, out.imageExtent);

  VkCommandBufferAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                     .commandPool = vulkan->pool,
                                     .commandBufferCount = 1};
  CHECK_VULKAN(vkAllocateCommandBuffers(vulkan->device, &one, &mirror.commands));
  VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                    .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT};
  CHECK_VULKAN(vkBeginCommandBuffer(mirror.commands, &begin));
  hand_over(&mirror, VK_QUEUE_FAMILY_EXTERNAL, vulkan->family);
  image_barrier(&mirror, QUARTER, VK_IMAGE_LAYOUT_UNDEFINED);
  image_barrier(&mirror, FRAME, VK_IMAGE_LAYOUT_UNDEFINED);
  vkCmdCopyBufferToImage(mirror.commands, mirror.buffer, mirror.images[QUARTER], LAYOUT, 1, &in);
  image_barrier(&mirror, QUARTER, LAYOUT);
  blit_quarters(&mirror, width, height);
  image_barrier(&mirror, FRAME, LAYOUT);
  vkCmdCopyImageToBuffer(mirror.commands, mirror.images[FRAME], LAYOUT, mirror.buffer, 1, &out);
  hand_over(&mirror, vulkan->family, VK_QUEUE_FAMILY_EXTERNAL);
  CHECK_VULKAN(vkEndCommandBuffer(mirror.commands));
  return mirror;
}

void mirror_submit(const Vulkan *vulkan, const Mirror *mirror, uint64_t start, uint64_t end) {
  VkTimelineSemaphoreSubmitInfo values = {
      VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, NULL, 1, &start, 1, &end};
  VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .pNext = &values,
                         .waitSemaphoreCount = 1,
                         .pWaitSemaphores = &vulkan->timeline,
                         .pWaitDstStageMask = &TRANSFER,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &mirror->commands,
                         .signalSemaphoreCount = 1,
                         .pSignalSemaphores = &vulkan->timeline};
  CHECK_VULKAN(vkQueueSubmit(vulkan->queue, 1, &submit, VK_NULL_HANDLE));
}

void mirror_free(const Vulkan *vulkan, const Mirror *mirror) {
  CHECK_VULKAN(vkQueueWaitIdle(vulkan->queue));
  vkFreeCommandBuffers(vulkan->device, vulkan->pool, 1, &mirror->commands);
  vkDestroyBuffer(vulkan->device, mirror->buffer, NULL);
  for (int i = QUARTER; i <= FRAME; i++) vkDestroyImage(vulkan->device, mirror->images[i], NULL);
  for (int i = QUARTER; i <= BUFFER; i++) vkFreeMemory(vulkan->device, mirror->memory[i], NULL);
}
