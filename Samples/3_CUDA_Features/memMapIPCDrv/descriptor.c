// A descriptor's number means nothing in another process, so it travels as SCM_RIGHTS control data.
#include "descriptor.h"

#include <string.h>
#include <sys/socket.h>

typedef struct {
  _Alignas(struct cmsghdr) char bytes[CMSG_SPACE(sizeof(int))];
} Control;

static struct msghdr envelope_for(struct iovec *body, Control *control) {
  return (struct msghdr){
      .msg_iov = body, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof *control};
}

bool send_descriptor(int channel, int descriptor, void *message, size_t size) {
  Control control = {0};
  struct msghdr envelope = envelope_for(&(struct iovec){message, size}, &control);
  struct cmsghdr *header = CMSG_FIRSTHDR(&envelope);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  header->cmsg_len = CMSG_LEN(sizeof descriptor);
  memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
  return sendmsg(channel, &envelope, MSG_NOSIGNAL) == (ssize_t)size;
}

int receive_descriptor(int channel, void *message, size_t size) {
  Control control = {0};
  struct msghdr envelope = envelope_for(&(struct iovec){message, size}, &control);
  if (recvmsg(channel, &envelope, MSG_WAITALL) != (ssize_t)size) return -1;
  struct cmsghdr *header = CMSG_FIRSTHDR(&envelope);
  int descriptor = -1;
  if (header && header->cmsg_type == SCM_RIGHTS)
    memcpy(&descriptor, CMSG_DATA(header), sizeof descriptor);
  return descriptor;
}
