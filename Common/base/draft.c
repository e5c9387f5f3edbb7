// Writes a file whole or not at all.
#include "draft.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <io.h>
#include <windows.h>

static const char *why_irreplaceable(const char *path) {
  DWORD attributes = GetFileAttributesA(path);
  bool is_folder = attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY;
  return is_folder ? strerror(EISDIR) : NULL;
}

// Not fopen()'s "x", which Microsoft's older C library lacks.
static FILE *create_new(const Draft *draft) {
  int file = _open(draft->name, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
  return file < 0 ? NULL : _fdopen(file, "wb");
}

static bool reach_disk(FILE *file) { return _commit(_fileno(file)) == 0; }

static bool take_name(const Draft *draft) {
  errno = EACCES;  // Here, rename() does not replace a file, and this sets no errno.
  return MoveFileExA(draft->name, draft->path, MOVEFILE_REPLACE_EXISTING);
}

#else
#include <unistd.h>

static const char *why_irreplaceable(const char *path) {
  struct stat old;
  if (lstat(path, &old) != 0 || S_ISREG(old.st_mode)) return NULL;
  return S_ISDIR(old.st_mode) ? strerror(EISDIR) : "it is a link, a pipe or a device";
}

// Only root can keep the owner, and only a member the group. No other group gains access. A file
// system without modes refuses all of this, which is no reason to fail.
static void copy_access(int file, const struct stat *old) {
  bool same_group =
      fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
  mode_t mode = old->st_mode & 0777, others_as_group = (mode & S_IRWXO) << 3;
  fchmod(file, same_group ? mode : (mode & ~(mode_t)S_IRWXG) | others_as_group);
}

static FILE *create_new(const Draft *draft) {
  struct stat old;
  bool replaces = stat(draft->path, &old) == 0;
  int file = open(draft->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666);
  if (file < 0) return NULL;
  if (replaces) copy_access(file, &old);
  return fdopen(file, "wb");
}

static bool reach_disk(FILE *file) { return fsync(fileno(file)) == 0 || errno == EINVAL; }

static bool take_name(const Draft *draft) { return rename(draft->name, draft->path) == 0; }
#endif

const char *draft_open(Draft *draft, const char *path) {
  const char *obstacle = why_irreplaceable(path);
  if (obstacle) return obstacle;
  draft->path = path;
  for (int attempt = 0; attempt < 1000; attempt++) {
    int length = snprintf(draft->name, sizeof draft->name, "%s.part%d", path, attempt);
    if (length >= (int)sizeof draft->name) return strerror(ENAMETOOLONG);
    draft->file = create_new(draft);  // It never takes over another's file.
    if (draft->file) return NULL;
    if (errno != EEXIST) break;
  }
  return strerror(errno);
}

const char *draft_finish(Draft *draft, bool whole) {
  whole = whole && fflush(draft->file) == 0 && !ferror(draft->file) && reach_disk(draft->file);
  if (fclose(draft->file) == 0 && whole && take_name(draft)) return NULL;
  int error = errno;
  remove(draft->name);
  return strerror(error);
}

const char *draft_obstacle(const char *path) {
  Draft draft;
  const char *obstacle = draft_open(&draft, path);
  if (!obstacle) draft_finish(&draft, false);
  return obstacle;
}
