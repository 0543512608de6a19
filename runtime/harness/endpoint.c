/* The model's endpoint: which host it is, and whether a local one is alive. */
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

#include "base/text.h"
#include "harness/internal.h"

enum {
    CONNECT_TIMEOUT_MS = 2000
};

struct endpoint {
    char *host; /* an IPv6 address keeps its brackets */
    long port;
    bool names_port;
};

static void endpoint_free(struct endpoint *endpoint)
{
    mem_release(&endpoint->host);
}

static bool is_host(const char *host)
{
    size_t len = strlen(host);
    if (host[0] == '[')
        return len > 2 && host[len - 1] == ']' && strspn(host + 1, "0123456789abcdef:.") == len - 2;
    return len > 0 && strspn(host, "abcdefghijklmnopqrstuvwxyz0123456789-_.") == len;
}

/* No error quotes the URL, which may hold a password. */
static int parse(const char *url, struct endpoint *endpoint, struct error *err)
{
    AUTO_FREE char *copy = str_lower(str_dup(url));
    bool secure = str_starts(str_trim(copy), "https://");
    if (!secure && !str_starts(copy, "http://"))
        return error_set(err, "the URL does not start with http:// or https://");
    char *host = strchr(copy, ':') + strlen("://");
    host[strcspn(host, "/?#\\")] = '\0';
    char *user_end = strrchr(host, '@');
    host = user_end ? user_end + 1 : host;

    char *colon = strrchr(host, ':');
    endpoint->names_port = colon && !strchr(colon, ']');
    endpoint->port = secure ? 443 : 80;
    if (endpoint->names_port) {
        *colon = '\0';
        if (text_number(colon + 1, 1, 65535, &endpoint->port, NULL) < 0)
            return error_set(err, "the URL's port is not a number from 1 to 65535");
    }
    if (!is_host(host))
        return error_set(err, "the URL does not name one host");
    endpoint->host = str_dup(host);
    return 0;
}

/* The address to dial where the host is this machine, or NULL. */
static const char *local_address(const struct endpoint *endpoint)
{
    struct in_addr address;
    if (str_eq(endpoint->host, "localhost") || str_ends(endpoint->host, ".localhost"))
        return "localhost";
    if (str_eq(endpoint->host, "[::1]"))
        return "::1";
    bool loopback =
        str_starts(endpoint->host, "127.") && inet_pton(AF_INET, endpoint->host, &address) == 1;
    return loopback ? endpoint->host : NULL;
}

char *endpoint_host(const char *url, struct error *err)
{
    AUTO(endpoint_free) struct endpoint endpoint = {0};
    if (parse(url, &endpoint, err) < 0)
        return NULL;
    /* Without a port, every service on this machine would be open to the launch. */
    if (endpoint.names_port || local_address(&endpoint))
        return str_format("%s:%ld", endpoint.host, endpoint.port);
    return STEAL(endpoint.host);
}

char *endpoint_password(const char *url)
{
    const char *start = strstr(url, "://") ? strstr(url, "://") + strlen("://") : "";
    AUTO_FREE char *user = str_ndup(start, strcspn(start, "/?#\\"));
    char *end = strrchr(user, '@');
    if (!end)
        return NULL;
    *end = '\0';
    return str_dup(str_or(strchr(user, ':') ? strchr(user, ':') + 1 : user, NULL));
}

bool endpoint_is_local(const char *url)
{
    AUTO(endpoint_free) struct endpoint endpoint = {0};
    return url && parse(url, &endpoint, NULL) == 0 && local_address(&endpoint);
}

/* 0, or the errno of the attempt. */
static int dial(const struct addrinfo *address)
{
    AUTO_CLOSE int fd = socket(address->ai_family, SOCK_STREAM, 0);
    if (fd < 0 || fcntl(fd, F_SETFL, O_NONBLOCK) < 0)
        return errno;
    if (connect(fd, address->ai_addr, address->ai_addrlen) < 0 && errno != EINPROGRESS)
        return errno;
    if (poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, CONNECT_TIMEOUT_MS) != 1)
        return ETIMEDOUT;
    int problem = 0;
    socklen_t size = sizeof(problem);
    return getsockopt(fd, SOL_SOCKET, SO_ERROR, &problem, &size) < 0 ? errno : problem;
}

int endpoint_check(const char *url, struct error *err)
{
    AUTO(endpoint_free) struct endpoint endpoint = {0};
    if (parse(url, &endpoint, err) < 0)
        return -1;
    const char *host = local_address(&endpoint);
    if (!host)
        return 0;

    AUTO_FREE char *port = str_format("%ld", endpoint.port);
    struct addrinfo *found = NULL;
    int problem = EADDRNOTAVAIL;
    if (getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found) == 0) {
        for (const struct addrinfo *address = found; address && problem; address = address->ai_next)
            problem = dial(address);
        freeaddrinfo(found);
    }
    if (!problem)
        return 0;
    errno = problem;
    error_errno(err, "no model server answers at %s:%s", endpoint.host, port);
    return error_fix(err, "start the model server, or correct its address");
}
