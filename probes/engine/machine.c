#include "engine/machine.h"

#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/version.h"

enum {
    ASK_MS = 30000,
    FILE_MAX = 1 << 20,
};

/* The first word that the program prints from a digit on. */
static char *ask_version(const char *const *argv, const char *path)
{
    AUTO_FREE char *search = str_format("PATH=%s", path);
    AUTO_BUF struct buf out = {0};
    struct proc_spec spec = {
        .argv = argv, .env = STR_LIST(search, "GOTOOLCHAIN=local"), .dir = "/"};
    if (proc_check(&spec, NULL, ASK_MS, &out, NULL) < 0)
        return NULL;
    const char *start = strpbrk(buf_text(&out), "0123456789");
    return start ? str_ndup(start, strcspn(start, " \n")) : NULL;
}

static char *distribution(void)
{
    if (os_kind() == OS_MACOS) {
        AUTO_FREE char *version = ask_version(STR_LIST("sw_vers", "-productVersion"), "/usr/bin");
        return str_format("macOS %s", str_or(version, "of unknown version"));
    }
    AUTO_BUF struct buf release = {0};
    file_read("/etc/os-release", FILE_MAX, &release, NULL);
    const char *name = str_after(strstr(buf_text(&release), "PRETTY_NAME=\""), "PRETTY_NAME=\"");
    return name ? str_ndup(name, strcspn(name, "\"\n")) : str_dup("Linux");
}

cJSON *machine_describe(void)
{
    struct utsname system = {0};
    uname(&system);
    AUTO_FREE char *name = distribution();
    AUTO_FREE char *kernel = str_ndup(system.release, strspn(system.release, "0123456789."));
    cJSON *machine = cJSON_CreateObject();
    json_set_string(machine, "os", os_kind() == OS_MACOS ? "macos" : "linux");
    json_set_string(machine, "distribution", name);
    json_set_string(machine, "kernel", kernel);
    json_set_string(machine, "architecture", system.machine);
    json_set_number(machine, "cores", os_cores());
    json_set_string(machine, "user", geteuid() == 0 ? "root" : "unprivileged");
    return machine;
}

/* From the package that the script lies in, which spares a start of Node. */
static char *srt_version(const char *path)
{
    AUTO_FREE char *found = proc_find("srt", path);
    AUTO_FREE char *script = path_resolve(str_or(found, "/"));
    AUTO_FREE char *beside = str_format("%s/../../package.json", script);
    AUTO_FREE char *file = path_clean(beside);
    AUTO_JSON cJSON *package = json_read(file, FILE_MAX, NULL);
    if (str_ends(json_string(package, "name"), "sandbox-runtime"))
        return str_dup(json_string(package, "version"));
    return ask_version(STR_LIST("srt", "--version"), path);
}

cJSON *machine_versions(const char *path, bool with_srt)
{
    static const char *const programs[][3] = {
        {"node", "node", "--version"},
        {"bubblewrap", "bwrap", "--version"},
        {"go", "go", "version"},
        {"git", "git", "--version"},
    };
    cJSON *versions = cJSON_CreateObject();
    AUTO_FREE char *srt = with_srt ? srt_version(path) : NULL;
    json_set_string(versions, "abcd-probe", ABCD_VERSION);
    json_set_string(versions, "srt", srt);
    for (size_t i = 0; i < COUNT(programs); i++) {
        AUTO_FREE char *version = ask_version(STR_LIST(programs[i][1], programs[i][2]), path);
        json_set_string(versions, programs[i][0], version);
    }
    return versions;
}

bool machine_nests(const char *path)
{
    AUTO_FREE char *search = str_format("PATH=%s", path);
    struct proc_spec spec = {.argv = STR_LIST("bwrap", "--dev-bind", "/", "/", "bwrap",
                                              "--unshare-all", "--dev-bind", "/", "/", "true"),
                             .env = STR_LIST(search),
                             .dir = "/"};
    return proc_check(&spec, NULL, ASK_MS, NULL, NULL) == 0;
}
