/*
 * Linked with the shipped objects into a test build of abcd-fence, which derives its policy and
 * writes srt's settings as it would on macOS, and does all else as on Linux.
 */
#include "base/os.h"
#include "fence/derive.h"
#include "fence/srt/srt.h"

#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name
WRAP(os_kind);
WRAP(policy_derive);
WRAP(srt_wrap);

static bool pretending;

enum os_kind __wrap_os_kind(void)
{
    return pretending ? OS_MACOS : __real_os_kind();
}

int __wrap_policy_derive(const struct derivation *from, struct policy *policy, struct error *err)
{
    pretending = true;
    int result = __real_policy_derive(from, policy, err);
    pretending = false;
    return result;
}

int __wrap_srt_wrap(const struct wrap_request *request, struct wrapped *wrapped, struct error *err)
{
    pretending = true;
    int result = __real_srt_wrap(request, wrapped, err);
    pretending = false;
    return result;
}
