#include "client/render/lcov.h"

#include "client/member.h"
#include "client/output.h"

static long long lcov_count(const json_t *item)
{
    return member_int(item, "tests") > 0 ? member_int(item, "tests") : member_flag(item, "covered");
}

static void put_lcov_totals(const json_t *file, const char *measure, const char *prefix)
{
    const json_t *totals = json_object_get(json_object_get(file, "totals"), measure);

    put_line(STYLE_PLAIN, "%sF:%lld", prefix, member_int(totals, "total"));
    put_line(STYLE_PLAIN, "%sH:%lld", prefix, member_int(totals, "covered"));
}

static void put_lcov_file(const json_t *file)
{
    const size_t prefix = strlen(member_text(file, "file")) + 1;
    const json_t *item;
    size_t index;

    json_array_foreach (json_object_get(file, "functions"), index, item) {
        const char *name = member_text(item, "target") + prefix;

        put_line(STYLE_PLAIN, "FN:%lld,%s", member_int(item, "line"), name);
        put_line(STYLE_PLAIN, "FNDA:%lld,%s", lcov_count(item), name);
    }
    put_lcov_totals(file, "functions", "FN");
    json_array_foreach (json_object_get(file, "branches"), index, item)
        put_line(STYLE_PLAIN, "BRDA:%lld,%lld,%d,%lld", member_int(item, "line"),
                 member_int(item, "column"), !member_flag(item, "outcome"), lcov_count(item));
    put_lcov_totals(file, "branches", "BR");
    json_array_foreach (json_object_get(file, "lines"), index, item)
        put_line(STYLE_PLAIN, "DA:%lld,%lld", member_int(item, "line"), lcov_count(item));
    put_lcov_totals(file, "lines", "L");
}

void render_lcov(const json_t *result)
{
    const json_t *file;
    size_t index;

    json_array_foreach (json_object_get(result, "files"), index, file) {
        if (member_count(file, "lines") == 0)
            continue;
        put_line(STYLE_PLAIN, "TN:");
        put_line(STYLE_PLAIN, "SF:%s/%s", member_text(result, "root"), member_text(file, "file"));
        put_lcov_file(file);
        put_line(STYLE_PLAIN, "end_of_record");
    }
}
