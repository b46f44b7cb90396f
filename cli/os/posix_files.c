#define _XOPEN_SOURCE 700
#define _FILE_OFFSET_BITS 64
#include "os/os.h"

#ifndef _WIN32
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#ifndef __wasi__
#include <signal.h>
#include <stdatomic.h>
#endif

enum { PATH_BYTES = 4096, MAX_LINKS = 40, MAX_DRAFTS = 8 };

bool tassel_os_stat(const char *path, os_file_info *info) {
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    info->kind = S_ISREG(status.st_mode) ? OS_FILE : S_ISDIR(status.st_mode) ? OS_FOLDER : OS_STREAM;
    info->size = (uint64_t)status.st_size;
    info->volume = (uint64_t)status.st_dev;
    info->id = (uint64_t)status.st_ino;
    return true;
}

FILE *tassel_os_open(const char *path, const char *mode) {
    return fopen(path, mode);
}

bool tassel_os_is_separator(char letter) {
    return letter == '/';
}

static char *fail_with(int code) {
    errno = code;
    return NULL;
}

/* realpath will not do: it fails on a link to a file that is yet to be written, and WASI lacks it. */
char *tassel_os_resolve(const char *path) {
    char done[PATH_BYTES] = "", left[PATH_BYTES], link[PATH_BYTES];
    if (path[0] != '/' && !getcwd(done, sizeof done))
        return NULL;
    if (snprintf(left, sizeof left, "%s", path) >= PATH_BYTES)
        return fail_with(ENAMETOOLONG);
    size_t length = strcmp(done, "/") == 0 ? 0 : strlen(done);
    int links = 0;
    for (const char *part = left + strspn(left, "/"); *part; part += strspn(part, "/")) {
        size_t size = strcspn(part, "/");
        const char *rest = part + size;
        if (size == 2 && part[0] == '.' && part[1] == '.') {
            while (length > 0 && done[--length] != '/') {
            }
        } else if (size != 1 || part[0] != '.') {
            if (length + size + 2 > sizeof done)
                return fail_with(ENAMETOOLONG);
            done[length] = '/';
            memcpy(done + length + 1, part, size);
            done[length + size + 1] = '\0';
            ssize_t link_size = readlink(done, link, sizeof link);
            if (link_size <= 0) {
                length += size + 1;
            } else if (++links > MAX_LINKS) {
                return fail_with(ELOOP);
            } else if ((size_t)link_size + strlen(rest) >= sizeof link) {
                return fail_with(ENAMETOOLONG);
            } else {
                memcpy(link + link_size, rest, strlen(rest) + 1);
                rest = memcpy(left, link, strlen(link) + 1);
                length = link[0] == '/' ? 0 : length;
            }
        }
        part = rest;
    }
    done[length] = '\0';
    return strdup(length ? done : "/");
}

bool tassel_os_make_folder(const char *path) {
    os_file_info info;
    return (tassel_os_stat(path, &info) && info.kind == OS_FOLDER) || mkdir(path, 0777) == 0;
}

bool tassel_os_list(const char *folder, void (*visit)(void *context, const char *name), void *context) {
    DIR *entries = opendir(folder);
    if (!entries)
        return false;
    for (struct dirent *entry = readdir(entries); entry; entry = readdir(entries))
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(context, entry->d_name);
    closedir(entries);
    return true;
}

#ifdef __wasi__
static void swap_draft(const char *from, const char *to) {
    (void)from;
    (void)to;
}
#else
static _Atomic(const char *) drafts[MAX_DRAFTS];

static void remove_drafts_and_die(int number) {
    for (int i = 0; i < MAX_DRAFTS; i++) {
        const char *draft = drafts[i];
        if (draft)
            unlink(draft);
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void swap_draft(const char *from, const char *to) {
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
            action.sa_handler = remove_drafts_and_die;
            sigaction(endings[i], &action, NULL);
        }
    }
    for (int i = 0; i < MAX_DRAFTS; i++) {
        if (drafts[i] == from) {
            drafts[i] = to;
            return;
        }
    }
}
#endif

FILE *tassel_os_draft_create(const char *draft, const char *target) {
    struct stat old;
    bool replaces = stat(target, &old) == 0;
    /* A rename asks only for the folder's permission, so it would replace a read-only file. */
    if (replaces && access(target, W_OK) != 0)
        return NULL;
    int descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL, replaces ? 0600 : 0666);
    if (descriptor < 0)
        return NULL;
    swap_draft(NULL, draft);
#ifndef __wasi__
    if (replaces) {
        bool same_owner = fchown(descriptor, old.st_uid, old.st_gid) == 0;
        fchmod(descriptor, old.st_mode & (same_owner ? 07777 : 0777));
    }
#endif
    FILE *file = fdopen(descriptor, "wb");
    if (!file) {
        close(descriptor);
        tassel_os_draft_discard(NULL, draft);
    }
    return file;
}

bool tassel_os_draft_publish(FILE *file, const char *draft, const char *target) {
    /* EINVAL: a file system that has nothing to synchronise. */
    if (fflush(file) != 0 || (fsync(fileno(file)) != 0 && errno != EINVAL)) {
        tassel_os_draft_discard(file, draft);
        return false;
    }
    if (fclose(file) != 0 || rename(draft, target) != 0) {
        tassel_os_draft_discard(NULL, draft);
        return false;
    }
    swap_draft(draft, NULL);
    return true;
}

void tassel_os_draft_discard(FILE *file, const char *draft) {
    int cause = errno;
    if (file)
        fclose(file);
    unlink(draft);
    swap_draft(draft, NULL);
    errno = cause;
}
#endif
