/* What to tell a person whose srt is missing, or does not start. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"
#include "fence/srt/srt.h"

#define APPARMOR "kernel.apparmor_restrict_unprivileged_userns"
#define APPARMOR_FIX                                                                               \
    "on Ubuntu 24.04 and later, AppArmor restricts user namespaces: sudo sysctl -w " APPARMOR "=0"
#define CONTAINER_FIX                                                                              \
    "in a container, user namespaces and a fresh /proc must be allowed (Docker: --security-opt "   \
    "seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined)"

static bool apparmor_restricts(void)
{
    AUTO_BUF struct buf value = {0};
    file_read("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", 16, &value, NULL);
    return str_starts(value.data, "1");
}

void srt_diagnose(struct error *err)
{
    if (!err)
        return;
    bool namespaces = false;
    for (const char *const *sign = STR_LIST("bwrap", "namespace", "uid_map", "seccomp"); *sign;
         sign++)
        namespaces = namespaces || strstr(err->message, *sign);
    if (getenv("SANDBOX_RUNTIME"))
        error_fix(err, "this is already inside a fence, and srt cannot nest: run it outside");
    else if (strstr(err->message, "bwrap: Can't mkdir") ||
             strstr(err->message, "bwrap: Can't create file"))
        error_fix(err,
                  "a path that was to be hidden went away as the launch started: run it again");
    else if (namespaces && apparmor_restricts())
        error_fix(err, APPARMOR_FIX);
    else if (namespaces)
        error_fix(err, "bubblewrap needs unprivileged user namespaces (sysctl "
                       "user.max_user_namespaces)\n" APPARMOR_FIX "\n" CONTAINER_FIX);
    else
        error_fix(err, "see that srt runs on Node 22.12 or later, or install it again: "
                       "npm install --global " SRT_PACKAGE "@" SRT_NEWEST_TESTED);
}

static bool has(const struct admission *admission, const char *name)
{
    AUTO_FREE char *whole = str_format("%s:%s", str_or(admission->path, ""), admission->tools);
    AUTO_FREE char *found = proc_find(name, whole);
    return found != NULL;
}

static void install_system_packages(const struct admission *admission, struct strv *commands)
{
    static const char *const managers[][2] = {
        {"apt-get", "apt-get install -y"},
        {"dnf", "dnf install -y"},
        {"pacman", "pacman -S --needed --noconfirm"},
        {"zypper", "zypper install -y"},
    };
    static const char *const packages[][2] = {
        {"bwrap", "bubblewrap"}, {"socat", "socat"}, {"rg", "ripgrep"},
        {"node", "nodejs"},      {"npm", "npm"},
    };
    if (os_kind() == OS_MACOS) {
        if (!has(admission, "node"))
            strv_push(commands, "brew install node");
        return;
    }
    AUTO_BUF struct buf missing = {0};
    for (size_t i = 0; i < COUNT(packages); i++)
        if (!has(admission, packages[i][0]))
            buf_addf(&missing, " %s", packages[i][1]);
    size_t manager = COUNT(managers) - 1;
    while (manager > 0 && !has(admission, managers[manager][0]))
        manager--;
    if (missing.len)
        strv_pushf(commands, "%s%s%s", geteuid() ? "sudo " : "", managers[manager][1],
                   missing.data);
}

void srt_install(const struct admission *admission, struct strv *commands)
{
    install_system_packages(admission, commands);
    AUTO_FREE char *prefix = path_parent(admission->tools);
    AUTO_FREE char *word = text_shell_word(prefix);
    if (!has(admission, "srt"))
        strv_pushf(commands,
                   "npm install --global --ignore-scripts --prefix %s " SRT_PACKAGE
                   "@" SRT_NEWEST_TESTED,
                   word);
}
