/* Exact shares, the forecast of the time left, and the C API's failures. */
#include "eval/experiment/forecast.h"
#include "eval/experiment/lists.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <math.h>

static uint64_t hidden_of(const char *probe, uint64_t links)
{
    g_auto(le_list) list = {0};
    le_error error;
    assert_int_equal(le_probes_parse(probe, &list, &error), LE_OK);
    return le_share_ceil(*(const le_share *)list.values, links);
}

static void shares_are_the_decimals_as_typed(G_GNUC_UNUSED void **state)
{
    assert_int_equal(hidden_of("0.2", 15), 3);
    assert_int_equal(hidden_of("2e-1", 15), 3);
    assert_int_equal(hidden_of("0.07", 100), 7);
    assert_int_equal(hidden_of("0.20000000000000004", 15), 4);
    assert_int_equal(hidden_of("0.6666666666666666", 3), 2);
}

static void each_predictor_has_its_own_pace(G_GNUC_UNUSED void **state)
{
    const le_cost costs[] = {
        {"small", "quick", .size = 1, .total = 10, .done = 9, .seconds = 0.009},
        {"small", "slow", .size = 1, .total = 10, .done = 0.5, .seconds = 0.5},
        {"large", "slow", .size = 100, .total = 2},
        {"large", "unseen", .size = 100, .total = 1},
    };
    le_progress progress = {0};
    le_forecast(costs, 3, &progress);
    assert_true(fabs(progress.seconds_left - (0.001 + 9.5 + 200)) < 1e-9);
    assert_int_equal(progress.done, 9);
    assert_int_equal(progress.total, 22);
    assert_false(progress.is_guess);
    le_forecast(costs, 4, &progress);
    assert_true(progress.is_guess);
}

static size_t score_nan(const void *model, le_node user, double *row, le_node *touched)
{
    for (le_node node = 0; node < ((const le_graph *)model)->node_count; node++)
        row[touched[node] = node] = user == node ? 0 : NAN;
    return ((const le_graph *)model)->node_count;
}

static void the_api_names_faults_and_keeps_the_other_results(G_GNUC_UNUSED void **state)
{
    static const le_plugin broken = {.abi = LE_PLUGIN_ABI, .score = score_nan};
    le_experiment *const experiment = le_experiment_new();
    le_error error;
    assert_int_equal(le_experiment_run(experiment, &error), LE_USAGE);
    assert_int_equal(le_experiment_set(experiment, "probe", "1.5", &error), LE_USAGE);
    assert_int_equal(le_experiment_set(experiment, "metric", "mrr", &error), LE_USAGE);
    assert_int_equal(le_experiment_add(experiment, "no-such", &error), LE_USAGE);
    assert_int_equal(le_experiment_load(experiment, "no/such.txt", &error), LE_FAILED);

    assert_int_equal(le_experiment_set(experiment, "metrics", "auc-exact", &error), LE_OK);
    assert_int_equal(le_experiment_load(experiment, "example", &error), LE_OK);
    const char *const *names = NULL;
    assert_int_equal(le_experiment_graph(experiment, &names)->link_count, 11);
    assert_string_equal(names[8], "9");
    assert_int_equal(le_experiment_add(experiment, "constant", &error), LE_OK);
    assert_int_equal(le_experiment_add_plugin(experiment, &broken, "mine", "1", &error), LE_OK);
    assert_int_equal(le_experiment_run(experiment, &error), LE_FAILED);
    assert_non_null(strstr(error.message, "'mine' failed"));

    size_t count = 0;
    const le_result *const results = le_experiment_results(experiment, &count);
    assert_int_equal(count, 30);
    assert_string_equal(results[29].predictor, "constant");
    assert_true(results[29].run == 30 && results[29].value == 0.5);

    char *text = NULL;
    FILE *const file = open_memstream(&text, &count);
    assert_int_equal(le_experiment_export(experiment, NULL, file, &error), LE_OK);
    fclose(file);
    assert_non_null(strstr(text, "\nexample,edges,0.5,constant,30,all,auc-exact,,0.5\n"));
    free(text);
    le_experiment_free(experiment);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shares_are_the_decimals_as_typed),
        cmocka_unit_test(each_predictor_has_its_own_pace),
        cmocka_unit_test(the_api_names_faults_and_keeps_the_other_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
