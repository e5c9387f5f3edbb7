// A file descriptor's number means nothing in another process, so the kernel must hand it over.
#include "channel.h"

#include <string.h>
#include <sys/socket.h>

typedef union {
  char bytes[CMSG_SPACE(sizeof(int))];
  size_t alignment;
} Attachment;

bool channel_send(int channel, const void *message, size_t size, int file) {
  Attachment attachment = {{0}};
  struct msghdr envelope = {.msg_iov = &(struct iovec){(void *)message, size}, .msg_iovlen = 1};
  if (file >= 0) {
    envelope.msg_control = &attachment;
    envelope.msg_controllen = sizeof attachment;
    struct cmsghdr *header = CMSG_FIRSTHDR(&envelope);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    header->cmsg_len = CMSG_LEN(sizeof file);
    memcpy(CMSG_DATA(header), &file, sizeof file);
  }
  return sendmsg(channel, &envelope, MSG_NOSIGNAL) == (ssize_t)size;
}

bool channel_receive(int channel, void *message, size_t size, int *file) {
  Attachment attachment;
  struct msghdr envelope = {.msg_iov = &(struct iovec){message, size},
                            .msg_iovlen = 1,
                            .msg_control = &attachment,
                            .msg_controllen = sizeof attachment};
  if (recvmsg(channel, &envelope, 0) != (ssize_t)size) return false;
  struct cmsghdr *header = CMSG_FIRSTHDR(&envelope);
  *file = -1;
  if (header) memcpy(file, CMSG_DATA(header), sizeof *file);
  return true;
}
