/* Fingerprints, the graph before a time, and the drawing. */
#include "core/drawing.h"
#include "core/input/format.h"

#include <math.h>
#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static le_dataset *load(const char *text, le_read_options options)
{
    g_autoptr(le_stream) stream = le_stream_of(text, strlen(text));
    le_dataset *dataset = NULL;
    le_error error;
    assert_int_equal(le_dataset_read("text", stream, &options, &dataset, &error), LE_OK);
    return dataset;
}

static bool match(const char *first, const char *second, le_read_options options)
{
    g_autoptr(le_dataset) a = load(first, options), b = load(second, options);
    return strcmp(a->fingerprint, b->fingerprint) == 0;
}

static void fingerprint_follows_what_is_used(void **state G_GNUC_UNUSED)
{
    const char *const graph = "a b 1 5\nb c 2 6\n";
    const le_read_options plain = {0}, timed = {.needs_time = true};
    assert_true(match(graph, "c,b\nb,a\na,b\na,a\n", plain));
    assert_false(match(graph, "a b\nb d\n", plain));
    assert_false(match(graph, "a b\na c\n", plain));
    assert_false(match(graph, "a b\nb c\nd d\n", plain));
    assert_false(match(graph, "b a\nb c\n", (le_read_options){.direction = LE_DIRECTED}));
    assert_false(match(graph, "a b 2\nb c 1\n", (le_read_options){.values = LE_VALUES_WEIGHT}));
    assert_true(match(graph, "c b 9 6\nb a 9 5\na b 9 7\n", timed));
    assert_false(match(graph, "a b 1 6\nb c 2 5\n", timed));
}

static void only_earlier_rows_merge(void **state G_GNUC_UNUSED)
{
    g_autoptr(le_dataset) dataset =
        load("a b 1 20\nb a 2 10\na b 4 30\nb c 8 30\nc c 1 0\n",
             (le_read_options){.values = LE_VALUES_WEIGHT, .needs_time = true});
    g_auto(le_pool) pool = {0};
    le_graph graph;
    double *times = NULL;
    le_error error;
    assert_int_equal(le_dataset_before(&pool, dataset, 30, &graph, &times, &error), LE_OK);
    assert_int_equal(graph.node_count, 3);
    assert_int_equal(graph.link_count, 1);
    for (size_t arc = 0; arc < 2; arc++)
        assert_true(graph.out.values[arc] == 3 && times[arc] == 10);
}

static void drawing_is_seeded_and_thinned(void **state G_GNUC_UNUSED)
{
    g_autoptr(le_dataset) dataset = NULL;
    le_error error;
    assert_int_equal(le_dataset_load("synthetic:model=power-law,nodes=3000,degree=10",
                                     &(le_read_options){0}, &dataset, &error),
                     LE_OK);
    g_auto(le_pool) pool = {0};
    le_drawing first, again;
    assert_int_equal(le_graph_draw(&pool, &dataset->graph, 1, &first, &error), LE_OK);
    assert_int_equal(le_graph_draw(&pool, &dataset->graph, 1, &again, &error), LE_OK);
    assert_in_range(first.node_count, 100, 300);
    assert_memory_equal(first.nodes, again.nodes, first.node_count * sizeof *first.nodes);
    for (le_node u = 0; u < dataset->graph.node_count; u++)
        assert_true(dataset->graph.degree[u] <= first.nodes[0].degree);
    for (size_t i = 0; i < first.link_count; i++) {
        const le_drawn_node from = first.nodes[first.links[i].from],
                            to = first.nodes[first.links[i].to];
        assert_true(hypot(from.x - to.x, from.y - to.y) > 0);
        assert_true(from.hops <= to.hops + 1 && to.hops <= from.hops + 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fingerprint_follows_what_is_used),
        cmocka_unit_test(only_earlier_rows_merge),
        cmocka_unit_test(drawing_is_seeded_and_thinned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
