#include "client/outcome.h"

#include "client/member.h"
#include "client/output.h"

bool error_set(json_t **error, RpcCode code, const char *pattern, ...)
{
    va_list arguments;

    va_start(arguments, pattern);
    AUTO_FREE char *message = format_list(pattern, arguments);
    va_end(arguments);

    /* It may quote an argument that is not UTF-8, which JSON cannot hold. */
    AUTO_FREE char *printable = output_printable(message);

    json_decref(*error);
    *error = must(json_pack("{s:i, s:s}", "code", code, "message", printable));
    return false;
}

RpcCode error_code(const json_t *error)
{
    return (RpcCode)member_int(error, "code");
}

ExitStatus error_report(const json_t *error, bool as_json)
{
    if (as_json) {
        json_auto_t *wrapped = must(json_pack("{s:O}", "error", error));

        output_json(wrapped);
    } else {
        output_use(stderr);
        put(STYLE_STRONG, "darn: ");
        put(STYLE_BAD, "error: ");
        put_text(member_text(error, "message"), "    ", NO_LIMIT);
    }
    return error_code(error) == RPC_NOT_FOUND ? EXIT_RED : EXIT_TROUBLE;
}

ExitStatus outcome_of_report(const json_t *report)
{
    if (member_is(report, "state", "green"))
        return EXIT_GREEN;
    return member_is(report, "state", "unknown") ? EXIT_TROUBLE : EXIT_RED;
}

ExitStatus outcome_of_listing(const json_t *report, const char *member)
{
    return member_count(report, member) > 0 ? EXIT_GREEN : outcome_of_report(report);
}
