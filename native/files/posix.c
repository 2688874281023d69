/* Files on every system but Windows. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64
#if defined(__linux__)
#define _GNU_SOURCE /* For leases. */
#elif defined(__APPLE__)
#define _DARWIN_C_SOURCE /* For the nanoseconds of a file's times. */
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#include "files/platform.h"

#if !defined(_WIN32)

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#if defined(__linux__)
#include <sys/vfs.h>
#endif

/* Linux's own limit. */
enum { MOST_LINKS = 40 };

static cc_file_status status_of(const struct stat *found) {
  cc_file_kind other = S_ISDIR(found->st_mode) ? CC_FILE_FOLDER : CC_FILE_STREAM;
  return (cc_file_status){S_ISREG(found->st_mode) ? CC_FILE_REGULAR : other,
                          {.identity = (uint64_t)found->st_ino,
                           .size = (uint64_t)found->st_size,
                           .written = {(uint64_t)found->st_mtim.tv_sec, (uint64_t)found->st_mtim.tv_nsec},
                           .changed = {(uint64_t)found->st_ctim.tv_sec, (uint64_t)found->st_ctim.tv_nsec}}};
}

bool cc_file_describe(const char *path, cc_file_status *status, cc_error *error) {
  struct stat found;
  if (stat(path, &found) != 0) {
    return cc_fail_with(error, errno);
  }
  *status = status_of(&found);
  return true;
}

cc_file_outcome cc_file_open(const char *path, bool may_wait, cc_open_file *file, cc_file_status *status,
                             cc_error *error) {
  file->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | (may_wait ? 0 : O_NONBLOCK));
  struct stat found;
  if (file->descriptor >= 0 && fstat(file->descriptor, &found) == 0) {
    *status = status_of(&found);
    return CC_FILE_DONE;
  }
  cc_file_outcome outcome = errno == EWOULDBLOCK ? CC_FILE_LOCKED : CC_FILE_FAILED; /* A file server's lease. */
  cc_fail_with(error, errno);
  if (file->descriptor >= 0) {
    cc_file_close(*file);
  }
  return outcome;
}

cc_file_outcome cc_file_read_some(cc_open_file file, char *data, size_t *size, cc_error *error) {
  ssize_t count = 0;
  do {
    count = read(file.descriptor, data, *size);
  } while (count < 0 && errno == EINTR);
  if (count < 0) {
    cc_fail_with(error, errno);
    return CC_FILE_FAILED;
  }
  *size = (size_t)count;
  return CC_FILE_DONE;
}

void cc_file_close(cc_open_file file) {
  (void)close(file.descriptor);
}

bool cc_file_follow_links(char path[CC_LONGEST_PATH], cc_error *error) {
  struct stat found;
  /* The system may refuse to follow a link that it lets us read. */
  if (stat(path, &found) != 0 && errno != ENOENT) {
    return cc_fail_with(error, errno);
  }
  for (int links = 0; links <= MOST_LINKS; links++) {
    char target[CC_LONGEST_PATH];
    ssize_t length = readlink(path, target, sizeof target);
    if (length <= 0) {
      return true;
    }
    /* A relative target starts from the link's folder. */
    size_t folder = target[0] == '/' ? 0 : cc_folder_length(path, CC_FOLDER_ENDS);
    if (folder + (size_t)length >= CC_LONGEST_PATH) {
      return cc_fail_with(error, ENAMETOOLONG);
    }
    memcpy(path + folder, target, (size_t)length);
    path[folder + (size_t)length] = '\0';
  }
  return cc_fail_with(error, ELOOP);
}

static bool copy_permissions(int descriptor, const struct stat *old) {
  const mode_t permissions = S_IRWXU | S_IRWXG | S_IRWXO;
  /* Only root may keep another's ownership, and only a member the group. Neither is a reason to lose the save. */
  if (fchown(descriptor, old->st_uid, old->st_gid) != 0) {
    (void)!fchown(descriptor, (uid_t)-1, old->st_gid);
  }
  /* A file system without permissions shows the same ones for every file, and may refuse to set them. */
  struct stat fresh;
  return fstat(descriptor, &fresh) == 0 && ((old->st_mode & permissions) == (fresh.st_mode & permissions) ||
                                            fchmod(descriptor, old->st_mode & permissions) == 0);
}

static bool write_to_disk(int descriptor, const char *data, size_t size) {
  while (size > 0) {
    ssize_t count = write(descriptor, data, size < CC_LARGEST_TRANSFER ? size : CC_LARGEST_TRANSFER);
    if (count >= 0) {
      data += count;
      size -= (size_t)count;
    } else if (errno != EINTR) {
      return false;
    }
  }
  /* Otherwise a power cut could keep the rename and lose the bytes. Not every file system can. */
  return fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP;
}

bool cc_file_create(const char *path, const char *target, const char *data, size_t size, bool *taken, cc_error *error) {
  struct stat old;
  bool replaces = stat(target, &old) == 0;
  /* It starts private, so that a private file's bytes are never in a public one. */
  int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666);
  if (descriptor < 0) {
    *taken = errno == EEXIST;
    return cc_fail_with(error, errno);
  }
  bool ok = ((!replaces || copy_permissions(descriptor, &old)) && write_to_disk(descriptor, data, size)) ||
            cc_fail_with(error, errno);
  if (close(descriptor) != 0 && ok) {
    ok = cc_fail_with(error, errno);
  }
  if (!ok) {
    (void)unlink(path);
  }
  return ok;
}

bool cc_file_move(const char *from, const char *to, cc_error *error) {
  if (rename(from, to) == 0) {
    return true;
  }
  cc_fail_with(error, errno);
  (void)unlink(from);
  return false;
}

#if defined(__linux__)
/* NFS and SMB refuse leases for reasons of their own. */
static bool is_local(int descriptor) {
  const uint32_t nfs = 0x6969, cifs = 0xFF534D42, smb2 = 0xFE534D42;
  struct statfs system;
  uint32_t kind = fstatfs(descriptor, &system) == 0 ? (uint32_t)system.f_type : nfs;
  return kind != nfs && kind != cifs && kind != smb2;
}

/* A lease is refused on a file that has a writer. One that comes while the lease is held raises a signal. The usual
 * one would end the host, so it is changed for one that is ignored. */
bool cc_file_has_writer(const char *path) {
  cc_open_file file;
  cc_file_status status;
  if (cc_file_open(path, false, &file, &status, NULL) != CC_FILE_DONE) {
    return false;
  }
  bool has_writer = false;
  if (status.kind == CC_FILE_REGULAR && is_local(file.descriptor) && fcntl(file.descriptor, F_SETSIG, SIGURG) == 0) {
    has_writer = fcntl(file.descriptor, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
    (void)fcntl(file.descriptor, F_SETLEASE, F_UNLCK);
  }
  cc_file_close(file);
  return has_writer;
}
#else
bool cc_file_has_writer(const char *path) {
  (void)path;
  return false;
}
#endif

bool cc_may_be_null_device(FILE *stream) {
  struct stat opened, device;
  return fstat(fileno(stream), &opened) == 0 && stat(CC_NULL_DEVICE, &device) == 0 && S_ISCHR(opened.st_mode) &&
         opened.st_rdev == device.st_rdev && (fcntl(fileno(stream), F_GETFL) & O_ACCMODE) == O_RDWR;
}

double cc_steady_seconds(void) {
  struct timespec now = {0, 0};
  (void)clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#endif
