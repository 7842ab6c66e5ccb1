/* Naming the candidates of a user's top. */
#include "eval/serve/serve.h"

/* A choice is a key that sorts by its group of ties, and then by its node. */
static size_t group_of(le_key choice)
{
    return (size_t)~choice >> 32;
}

static le_node node_of(le_key choice)
{
    return (le_node)~choice;
}

/* Collects the best `top` of what may be thousands of tied candidates, and a few more. */
typedef struct {
    const le_names *names;
    le_node sorted_count; /* a later node's number says nothing of its name, so it is kept */
    size_t top;
    GArray *choices;
    le_key least;
    size_t room;
} chooser;

static bool may_be_chosen(const chooser *self, le_key choice)
{
    return choice >= self->least || node_of(choice) >= self->sorted_count;
}

static void keep(chooser *self, le_key choice)
{
    GArray *const choices = g_array_append_val(self->choices, choice);
    if (choices->len < self->room) return;
    le_key *const keys = (le_key *)choices->data;
    self->least = le_select_key(keys, choices->len, self->top - 1);
    guint kept = 0;
    for (guint i = 0; i < choices->len; i++)
        if (may_be_chosen(self, keys[i])) keys[kept++] = keys[i];
    g_array_set_size(choices, kept);
    self->room = 3 * (size_t)kept;
}

static inline void choose(chooser *self, size_t group, le_node node)
{
    const le_key choice = ~(le_key)(group << 32 | node);
    if (may_be_chosen(self, choice)) keep(self, choice);
}

static int compare_names(const void *first, const void *second, void *names)
{
    const le_key a = *(const le_key *)first, b = *(const le_key *)second;
    if (group_of(a) != group_of(b)) return a > b ? -1 : 1;
    const char *const *const text = ((const le_names *)names)->text;
    return strcmp(text[node_of(a)], text[node_of(b)]);
}

static int compare_nodes(const void *a, const void *b)
{
    return *(const le_node *)a < *(const le_node *)b ? -1 : 1;
}

/* The candidates that score 0 are those that the answer does not mention. */
static void choose_unscored(chooser *self, const le_answer *answer)
{
    const le_query *const query = answer->query;
    g_autoptr(GArray) taken = g_array_new(false, false, sizeof(le_node));
    g_array_append_vals(g_array_append_val(taken, query->user), query->known, query->known_count);
    for (size_t i = 0; i < answer->count; i++)
        if (answer->keys[i] != 0)
            g_array_append_vals(taken, &(le_node){le_answer_node(answer, i)}, 1);
    g_array_sort(taken, compare_nodes);
    const le_node *const nodes = (const le_node *)taken->data;
    size_t found = 0;
    for (le_node node = 0; node < self->names->count; node++) {
        const size_t place = le_nodes_before(nodes, taken->len, node);
        if (place < taken->len && nodes[place] == node) continue;
        choose(self, le_answer_group(answer, 0), node);
        if (++found == query->top) node = MAX(node, self->sorted_count - 1);
    }
}

static void write_explanation(const le_model *model, void *scratch, le_node user, le_node node,
                              FILE *file)
{
    g_autoptr(GString) text = g_string_new(NULL);
    le_model_family(model)->explain(model, scratch, user, node, text);
    fprintf(file, "\t%s", g_strdelimit(text->str, "\t\r\n", ' '));
}

void le_write_top(const le_service *service, const le_model *model, void *scratch,
                  le_node sorted_count, const le_answer *answer, FILE *file)
{
    if (answer->top.count == 0) return;
    const le_names *const names = service->names;
    const le_key least = answer->top.keys[answer->top.count - 1] - answer->slack;
    g_autoptr(GArray) choices = g_array_sized_new(false, false, sizeof(le_key), 64);
    chooser best = {names,   sorted_count, service->top,
                    choices, INT64_MIN,    3 * (size_t)service->top};
    for (size_t i = 0; i < answer->count; i++)
        if (answer->keys[i] >= least && answer->keys[i] != 0)
            choose(&best, le_answer_group(answer, answer->keys[i]), le_answer_node(answer, i));
    if (least <= 0) choose_unscored(&best, answer);
    if (sorted_count < names->count)
        g_array_sort_with_data(choices, compare_names, (void *)names);
    else
        le_sort_keys((le_key *)choices->data, choices->len);

    const le_node user = answer->query->user;
    le_number_text score = {""};
    const le_key *const chosen = (const le_key *)choices->data;
    flockfile(file);
    for (guint i = 0; i < MIN(choices->len, service->top); i++) {
        if (i == 0 || group_of(chosen[i]) != group_of(chosen[i - 1]))
            score = le_model_format(model, answer->top.keys[group_of(chosen[i])]);
        le_name_write(file, names->text[user]);
        putc_unlocked('\t', file);
        fputs_unlocked(le_format_number(i + 1).text, file);
        putc_unlocked('\t', file);
        le_name_write(file, names->text[node_of(chosen[i])]);
        putc_unlocked('\t', file);
        fputs_unlocked(score.text, file);
        if (service->explains) write_explanation(model, scratch, user, node_of(chosen[i]), file);
        putc_unlocked('\n', file);
    }
    funlockfile(file);
}
