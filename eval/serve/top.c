/* Naming the candidates of a user's top. */
#include "eval/serve/serve.h"

typedef struct {
    size_t group;
    le_node node;
    const char *name;
} choice;

static int compare_choices(const void *first, const void *second)
{
    const choice *const a = first, *const b = second;
    if (a->group != b->group) return a->group < b->group ? -1 : 1;
    return strcmp(a->name, b->name);
}

static void choose(GArray *choices, const le_names *names, size_t group, le_node node)
{
    const choice chosen = {group, node, names->text[node]};
    g_array_append_val(choices, chosen);
}

static int compare_nodes(const void *a, const void *b)
{
    return *(const le_node *)a < *(const le_node *)b ? -1 : 1;
}

/* The candidates that score 0 are those that the answer does not mention. */
static void choose_unscored(GArray *choices, const le_names *names, le_node sorted_count,
                            const le_answer *answer)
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
    for (le_node node = 0; node < names->count; node++) {
        const size_t place = le_nodes_before(nodes, taken->len, node);
        if (place < taken->len && nodes[place] == node) continue;
        choose(choices, names, le_answer_group(answer, 0), node);
        if (++found == query->top) node = MAX(node, sorted_count - 1);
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
    g_autoptr(GArray) choices = g_array_new(false, false, sizeof(choice));
    for (size_t i = 0; i < answer->count; i++)
        if (answer->keys[i] >= least && answer->keys[i] != 0)
            choose(choices, names, le_answer_group(answer, answer->keys[i]),
                   le_answer_node(answer, i));
    if (least <= 0) choose_unscored(choices, names, sorted_count, answer);
    g_array_sort(choices, compare_choices);

    const le_node user = answer->query->user;
    le_number_text score = {""};
    for (guint i = 0; i < MIN(choices->len, service->top); i++) {
        const choice *const chosen = &g_array_index(choices, choice, i);
        if (i == 0 || chosen->group != chosen[-1].group)
            score = le_model_format(model, answer->top.keys[chosen->group]);
        le_name_write(file, names->text[user]);
        fprintf(file, "\t%u\t", i + 1);
        le_name_write(file, chosen->name);
        fprintf(file, "\t%s", score.text);
        if (service->explains) write_explanation(model, scratch, user, chosen->node, file);
        fputc('\n', file);
    }
}
