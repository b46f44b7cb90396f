#include "text/suggest.h"
#include "text/text.h"

#include <string.h>

/* Names are compared by their first LONGEST bytes. A slip of letter case costs 1. */
enum { LONGEST = 64, EDIT = 4 };

static int least(int a, int b) {
    return a < b ? a : b;
}

/* As the name looks: full-width letters and odd spaces become ASCII, and invisible characters go. Gives its length. */
static int fold(const char *name, char folded[LONGEST + 1]) {
    int length = 0;
    while (*name && length < LONGEST) {
        uint32_t code = 0;
        /* The terminator ends any character that is cut short. */
        size_t size = (uint8_t)*name < 0x80 ? 0 : tassel_utf8_decode(name, 4, &code);
        bool wide = size && code >= 0xFF01 && code <= 0xFF5E, space = size && (code == 0xA0 || code == 0x3000);
        bool invisible = size && ((code >= 0x200B && code <= 0x200F) || code == 0xFEFF);
        if (!invisible)
            folded[length++] = (char)(wide ? (int)(code - 0xFF01) + '!' : space ? ' ' : *name);
        name += wide || space || invisible ? size : 1;
    }
    folded[length] = 0;
    return length;
}

/* Edit distance, where swapping two neighbours is one edit. */
static int distance(const char *a, int a_length, const char *b, int b_length) {
    int rows[3][LONGEST + 1] = {{0}};
    for (int k = 0; k <= b_length; k++)
        rows[0][k] = k * EDIT;
    for (int i = 1; i <= a_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i * EDIT;
        for (int k = 1; k <= b_length; k++) {
            int x = tassel_lower(a[i - 1]), y = tassel_lower(b[k - 1]);
            int change = a[i - 1] == b[k - 1] ? 0 : x == y ? 1 : EDIT;
            row[k] = least(above[k - 1] + change, least(above[k], row[k - 1]) + EDIT);
            if (i > 1 && k > 1 && x == tassel_lower(b[k - 2]) && y == tassel_lower(a[i - 2]))
                row[k] = least(row[k], two_above[k - 2] + EDIT);
        }
    }
    return rows[a_length % 3][b_length];
}

tassel_suggestion tassel_suggest(const char *given) {
    return (tassel_suggestion){.given = given ? given : "", .cost = INT32_MAX};
}

void tassel_suggest_offer(tassel_suggestion *suggestion, const char *name) {
    if (!name || !*name || !*suggestion->given)
        return;
    char given[LONGEST + 1], offered[LONGEST + 1];
    int given_length = fold(suggestion->given, given), name_length = fold(name, offered);
    int shorter = least(given_length, name_length), longer = given_length + name_length - shorter;
    int cost = distance(given, given_length, offered, name_length);
    /* One inside the other, as "Head" in "Avatar_Head", ranks behind a single slip and ahead of two. */
    bool contained =
        shorter >= 3 && longer < LONGEST && (tassel_find_nocase(offered, given) || tassel_find_nocase(given, offered));
    if (!contained && cost * 5 > longer * EDIT * 3)
        return;
    cost = (contained ? least(cost, 2 * EDIT - 1) : cost) * (LONGEST + 1) + longer - shorter;
    if (cost < suggestion->cost) {
        suggestion->cost = cost;
        suggestion->best = name;
    }
}

bool tassel_suggest_is_close(const tassel_suggestion *suggestion) {
    return suggestion->cost < (2 * EDIT + 1) * (LONGEST + 1);
}

const char *tassel_suggest_text(tassel_suggestion *suggestion) {
    if (!suggestion->best)
        return "";
    return tassel_format(suggestion->text, sizeof suggestion->text, "; did you mean \"%.160s\"?", suggestion->best);
}

const char *tassel_counterpart_text(tassel_suggestion *suggestion, const char *counterpart) {
    return tassel_format(suggestion->text, sizeof suggestion->text, "; here \"%.160s\" does that job", counterpart);
}

tassel_suggestion tassel_suggest_among(const char *given, const char *const *names, int32_t count) {
    tassel_suggestion suggestion = tassel_suggest(given);
    for (int32_t i = 0; i < count; i++)
        tassel_suggest_offer(&suggestion, names[i]);
    return suggestion;
}
