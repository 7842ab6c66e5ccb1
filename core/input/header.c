#include "core/input/header.h"

#include "core/text.h"

#include <string.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *const *const synonyms[LE_ROLES] = {
    WORDS("source", "src", "from", "sender", "origin", "start", "follower", "truster", "trustor",
          "rater", "citing", "ego"),
    WORDS("target", "dst", "dest", "destination", "to", "tgt", "trg", "receiver", "recipient",
          "end", "followee", "followed", "trustee", "ratee", "cited", "alter"),
    WORDS("weight", "weights", "value", "w", "score", "sign", "rating", "strength", "distance",
          "length", "cost", "count", "trust", "edgeweight", "prediction", "probability"),
    WORDS("time", "timestamp", "date", "datetime", "ts", "t", "year", "epoch", "unixtime",
          "created", "createdat", "when"),
};

/* Lower case, without punctuation and without the "id" of "FromNodeId" and its like. */
static char *plain_word(const char *word)
{
    GString *const plain = g_string_new(NULL);
    for (; *word; word++)
        if (!strchr(" _-.:#", *word)) g_string_append_c(plain, g_ascii_tolower(*word));
    for (const char *const *end = WORDS("id", "name", "node", "user", "vertex"); *end; end++)
        if (plain->len > strlen(*end) && g_str_has_suffix(plain->str, *end))
            g_string_truncate(plain, plain->len - strlen(*end));
    return g_string_free(plain, false);
}

static bool are_numbered(const char *first, const char *second)
{
    const size_t length = strlen(first);
    if (length < 2 || length != strlen(second) || strncmp(first, second, length - 1) != 0)
        return false;
    g_autofree char *stem = g_strndup(first, length - 1);
    const char ends[] = {first[length - 1], second[length - 1], '\0'};
    return g_strv_contains(WORDS("12", "ab", "uv", "ij"), ends) &&
           g_strv_contains(WORDS("node", "nodeid", "id", "vertex", "user", "userid", "name",
                                 "person", "author", "actor", "gene", "protein", "character"),
                           stem);
}

static bool are_ends(const char *first, const char *second)
{
    return are_numbered(first, second) || (g_str_equal(first, "u") && g_str_equal(second, "v")) ||
           (g_str_equal(first, "user") && g_str_equal(second, "friend"));
}

bool le_header_columns(char *const *words, size_t *columns, bool *numbered)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(g_free);
    for (; *words; words++)
        g_ptr_array_add(list, plain_word(*words));
    char *const *const plain = (char *const *)list->pdata;
    for (le_role role = 0; role < LE_ROLES; role++) {
        columns[role] = LE_NO_COLUMN;
        /* An earlier synonym wins: "source,target,start,end" has times at its end. */
        for (const char *const *word = synonyms[role]; *word; word++)
            for (size_t i = 0; i < list->len && columns[role] == LE_NO_COLUMN; i++)
                if (g_str_equal(plain[i], *word)) columns[role] = i;
    }
    *numbered = false;
    if (columns[LE_SOURCE] != LE_NO_COLUMN && columns[LE_TARGET] != LE_NO_COLUMN) return true;
    for (size_t i = 1; i < list->len && !*numbered; i++) {
        *numbered = are_ends(plain[i - 1], plain[i]);
        if (!*numbered) continue;
        columns[LE_SOURCE] = i - 1;
        columns[LE_TARGET] = i;
    }
    return *numbered;
}

le_status le_columns_parse(const char *text, size_t *columns, le_error *error)
{
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    if (g_strv_length(words) >= LE_MAX_COLUMNS)
        return le_misuse(error, "--columns names more than %d columns", LE_MAX_COLUMNS - 1);
    for (le_role role = 0; role < LE_ROLES; role++)
        columns[role] = LE_NO_COLUMN;
    for (size_t i = 0; words[i]; i++) {
        if (g_str_equal(g_strstrip(words[i]), "-")) continue;
        g_autofree char *word = plain_word(words[i]);
        le_role role = 0;
        while (role < LE_ROLES && !g_strv_contains(synonyms[role], word))
            role++;
        if (role == LE_ROLES)
            return le_unknown_name("column", words[i], WORDS("source", "target", "value", "time"),
                                   error);
        if (columns[role] != LE_NO_COLUMN)
            return le_misuse(error, "--columns names '%s' twice", words[i]);
        columns[role] = i;
    }
    if (columns[LE_SOURCE] == LE_NO_COLUMN || columns[LE_TARGET] == LE_NO_COLUMN)
        return le_misuse(error, "--columns must name both source and target");
    return LE_OK;
}
