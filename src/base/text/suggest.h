/* The real name nearest to a mistyped one. */
#ifndef TASSEL_BASE_TEXT_SUGGEST_H
#define TASSEL_BASE_TEXT_SUGGEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct tassel_suggestion {
    const char *given;
    const char *best; /* the nearest name offered; NULL if none was at all alike */
    int32_t cost;
    char text[192];
} tassel_suggestion;

tassel_suggestion tassel_suggest(const char *given);
/* `name` may be NULL, and is kept. */
void tassel_suggest_offer(tassel_suggestion *suggestion, const char *name);
/* Whether the best name is at most two slips away. */
bool tassel_suggest_is_close(const tassel_suggestion *suggestion);
/* To end a message with: `; did you mean "Head"?`, or "" if nothing was alike. */
const char *tassel_suggest_text(tassel_suggestion *suggestion);
/* In place of that, for a name that is right elsewhere: `; here "firmness" does that job`. */
const char *tassel_counterpart_text(tassel_suggestion *suggestion, const char *counterpart);
/* Begins, and offers each of `names`. */
tassel_suggestion tassel_suggest_among(const char *given, const char *const *names, int32_t count);

#endif
