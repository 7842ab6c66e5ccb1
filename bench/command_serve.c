/* linkeval score and linkeval recommend: one predictor on the whole graph. */
#include "bench/command.h"
#include "core/spec.h"
#include "eval/serve/serve.h"

static le_status parse_spec(const le_invocation *invocation, GPtrArray *specs, le_error *error)
{
    if (invocation->predictors->len != 1) return le_misuse(error, "give one predictor, as -p SPEC");
    LE_TRY(le_spec_parse(invocation->predictors->pdata[0], NULL, NULL, specs, error));
    if (specs->len > 1 || ((const le_spec *)specs->pdata[0])->choice_count > 0)
        return le_misuse(error, "sweep: and tune: belong to `linkeval run`; give one value here");
    return LE_OK;
}

static le_service service_for(const le_invocation *invocation, const le_spec *spec,
                              const le_dataset *dataset)
{
    return (le_service){.spec = spec,
                        .graph = &dataset->graph,
                        .names = &dataset->names,
                        .encoding = le_fields_get(&invocation->options, "encoding"),
                        .seed = le_invocation_count(invocation, "seed")};
}

le_status le_command_score(const le_invocation *invocation, le_error *error)
{
    const char *const path = le_fields_get(&invocation->options, "pairs");
    if (!path) return le_misuse(error, "give the pairs to score, as --pairs FILE");
    g_autoptr(GPtrArray) specs = le_spec_list_new();
    LE_TRY(parse_spec(invocation, specs, error));
    g_autoptr(le_dataset) dataset = NULL;
    LE_TRY(le_invocation_load(invocation, &dataset, error));
    const le_service service = service_for(invocation, specs->pdata[0], dataset);
    le_rows pairs;
    LE_TRY(le_pairs_read(&dataset->pool, path, &dataset->names, service.encoding, false, &pairs,
                         error));
    return le_serve_scores(&service, &pairs, stdout, error);
}

static le_status recommend_to_users(const le_service *service, const GPtrArray *names,
                                    le_error *error)
{
    const size_t count = names->len > 0 ? names->len : service->names->count;
    g_auto(le_pool) pool = {0};
    le_node *const users = le_new(&pool, le_node, count);
    if (pool.failed) return le_out_of_memory(error);
    for (size_t i = 0; i < count; i++) {
        users[i] = names->len > 0 ? le_names_find(service->names, names->pdata[i]) : (le_node)i;
        if (users[i] == LE_NO_NODE)
            return le_fail(error, "--user: the graph has no node '%.200s'",
                           (const char *)names->pdata[i]);
    }
    return le_serve_recommendations(service, users, count, stdout, error);
}

le_status le_command_recommend(const le_invocation *invocation, le_error *error)
{
    const bool streams = le_options_flag(&invocation->options, "stream");
    const bool explains = le_options_flag(&invocation->options, "explain");
    if (streams && invocation->users->len > 0)
        return le_misuse(error, "--stream takes its users from lines \"? u\", not from --user");
    if (streams && strcmp(invocation->operands->pdata[0], "-") == 0)
        return le_misuse(error, "--stream reads standard input, so the graph must be a file");
    g_autoptr(GPtrArray) specs = le_spec_list_new();
    LE_TRY(parse_spec(invocation, specs, error));
    const le_spec *const spec = specs->pdata[0];
    if (explains && !spec->predictor->family->explain)
        return le_misuse(error,
                         "%s has no explanation; --explain works with the local indices, FriendTNS "
                         "and hits-tversky",
                         spec->predictor->name);
    g_autoptr(le_dataset) dataset = NULL;
    LE_TRY(le_invocation_load(invocation, &dataset, error));
    le_service service = service_for(invocation, spec, dataset);
    service.top = (uint32_t)le_invocation_count(invocation, "k");
    service.explains = explains;
    return streams ? le_serve_stream(&service, stdin, stdout, stderr, error)
                   : recommend_to_users(&service, invocation->users, error);
}
