/* Python scorers; worker.py is the other end, and says how the two talk. The shared file holds
 * first the graph, then two slots: we rank the block in one while Python fills the other. */
#include "core/child.h"
#include "core/isolate.h"
#include "core/outside/outside.h"
#include "core/resource.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    BLOCK_SCORES = 1 << 22,
    FEWEST_ROWS = 8,
    MOST_ROWS = 1024,
    BLOCKS_PER_CALL = 256,
    SLOTS = 2
};
enum { READY, FAILED, FITTED, DOUBLES, FLOATS, SPARSE };

typedef struct {
    le_child *child;
    int shared;
    char *memory;
    size_t size;
    pid_t owner;
} interpreter;

typedef struct {
    interpreter *python;
    size_t rows, slot_size;
    bool awaits_block; /* else it is amid an exchange, and cannot be used again */
} session;

typedef struct {
    double *row;
    le_node *touched;
    bool *is_touched;
} workspace;

typedef struct {
    int64_t kind, size;
} reply;

/* Starting Python costs more than scoring a small graph, so one is kept for the next graph. */
static interpreter *idle;

static void stop(interpreter *python)
{
    if (!python || python->owner != getpid()) return;
    le_child_free(python->child);
    if (python->memory) munmap(python->memory, python->size);
    if (python->shared >= 0) close(python->shared);
    g_free(python);
}

static interpreter *exchange_idle(interpreter *python)
{
    return __atomic_exchange_n(&idle, python, __ATOMIC_SEQ_CST);
}

/* A fork for the next graph reports once the last one has cleared up. */
static le_status await_fork(const interpreter *python, le_error *error)
{
    reply ready;
    return le_child_receive(python->child, &ready, sizeof ready, error);
}

__attribute__((destructor)) static void stop_idle(void)
{
    interpreter *const python = exchange_idle(NULL);
    le_error ignored;
    if (python && python->owner == getpid()) await_fork(python, &ignored);
    stop(python);
}

static le_status cannot_share(le_error *error)
{
    return le_fail(error, "cannot share memory with Python: %s", g_strerror(errno));
}

static le_status start(interpreter **result, le_error *error)
{
    *result = exchange_idle(NULL);
    if (*result) return LE_OK;
    interpreter *const python = *result = g_new(interpreter, 1);
    *python = (interpreter){.shared = memfd_create("linkeval", MFD_CLOEXEC), .owner = getpid()};
    if (python->shared < 0) return cannot_share(error);
    LE_TRY(le_child_new(NULL, &python->child, error));

    /* -c puts the working folder on the path, where a user's random.py would shadow Python's. */
    static const char *const boot =
        "import sys; sys.path = [p for p in sys.path if p]; exec(sys.argv.pop())";
    const char *const chosen = g_getenv("LINKEVAL_PYTHON");
    const char *const argv[] = {chosen && *chosen ? chosen : "python3", "-uBc", boot,
                                le_resource_text("core/outside/worker.py"), NULL};
    /* Else malloc returns each block's memory to the kernel, which zeroes it for the next. */
    g_auto(GStrv) settings =
        g_environ_setenv(g_get_environ(), "MALLOC_MMAP_THRESHOLD_", "33554432", FALSE);
    settings = g_environ_setenv(settings, "MALLOC_TRIM_THRESHOLD_", "268435456", FALSE);
    if (le_child_spawn(python->child, argv, settings, python->shared, error) == LE_OK) return LE_OK;
    g_strlcat(error->message, "; set LINKEVAL_PYTHON to a Python with SciPy",
              sizeof error->message);
    return LE_FAILED;
}

/* Pages cost nothing until they are written. */
static le_status reserve(interpreter *python, size_t size, le_error *error)
{
    if (size <= python->size) return LE_OK;
    if (ftruncate(python->shared, (off_t)size) != 0) return cannot_share(error);
    void *const memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, python->shared, 0);
    if (memory == MAP_FAILED) return cannot_share(error);
    if (python->memory) munmap(python->memory, python->size);
    python->memory = memory;
    python->size = size;
    return LE_OK;
}

static size_t padded(size_t size)
{
    return (size + 63) / 64 * 64;
}

/* The next array of the shared file. */
static void *take(char **place, size_t size)
{
    void *const array = *place;
    *place += padded(size);
    return array;
}

static le_status receive(le_child *child, reply *answer, le_error *error)
{
    LE_TRY(le_child_receive(child, answer, sizeof *answer, error));
    if (answer->kind == READY) return le_fail(error, "the scorer exited before it had answered");
    if (answer->kind != FAILED) return LE_OK;
    le_error own = {0};
    const size_t size = MIN((size_t)answer->size, sizeof own.message - 1);
    LE_TRY(le_child_receive(child, own.message, size, error));
    *error = own;
    return LE_FAILED;
}

static void write_matrix(char **place, const le_graph *graph, size_t arcs)
{
    size_t *const starts = take(place, ((size_t)graph->node_count + 1) * sizeof *starts);
    le_node *const targets = take(place, arcs * sizeof *targets);
    double *const strengths = take(place, arcs * sizeof *strengths);
    size_t count = starts[0] = 0;
    for (le_node u = 0; u < graph->node_count; u++) {
        for (size_t arc = graph->out.begin[u]; arc < graph->out.end[u]; arc++) {
            targets[count] = graph->out.nodes[arc];
            strengths[count++] = le_strength(graph, &graph->out, arc);
        }
        starts[u + 1] = count;
    }
}

static void add_text(GString *texts, const char *text)
{
    g_string_append_len(texts, text, (gssize)strlen(text) + 1);
}

static le_status send_graph(const le_model *model, const session *state, le_error *error)
{
    const le_spec *const spec = model->variants[0];
    const le_graph *const graph = model->training.graph;
    g_autoptr(GString) fields = g_string_new(NULL);
    add_text(fields, le_spec_text(spec, "file"));
    for (size_t i = 0; i < spec->parameters.count; i++) {
        if (!le_is_passed_on(spec, spec->parameters.items[i].key)) continue;
        add_text(fields, spec->parameters.items[i].key);
        add_text(fields, spec->parameters.items[i].value);
    }
    const size_t nodes = graph->node_count;
    size_t arcs = 0, names_size = 0;
    for (le_node u = 0; u < nodes; u++) {
        arcs += le_arc_count(&graph->out, u);
        names_size += strlen(model->training.names->text[u]) + 1;
    }
    const size_t size = padded(8 * (nodes + 1)) + padded(4 * arcs) + padded(8 * arcs) +
                        padded(fields->len) + padded(names_size);
    LE_TRY(reserve(state->python, MAX(size, SLOTS * state->slot_size), error));

    char *place = state->python->memory;
    write_matrix(&place, graph, arcs);
    memcpy(take(&place, fields->len), fields->str, fields->len);
    for (le_node u = 0; u < nodes; u++)
        place = g_stpcpy(place, model->training.names->text[u]) + 1;
    const uint64_t request[] = {state->python->size, nodes,      arcs,
                                fields->len,         names_size, le_short_seed(model)};
    return le_child_send(state->python->child, request, sizeof request, error);
}

static le_status fit(le_model *model, le_error *error)
{
    session *const state = model->state = le_new(&model->pool, session, 1);
    if (!state) return le_out_of_memory(error);
    const size_t nodes = MAX(model->training.graph->node_count, 1);
    /* Small enough for a dense block, and many enough for ranking to overlap with scoring. */
    const size_t rows = state->rows =
        CLAMP(MIN(BLOCK_SCORES / nodes, MAX(nodes / 32, 128)), FEWEST_ROWS, MOST_ROWS);
    state->slot_size = padded(4 * rows) + padded(8 * (rows + 1)) + padded(4 * rows * nodes) +
                       padded(8 * rows * nodes);
    model->block = rows * BLOCKS_PER_CALL;
    model->one_thread = true;

    LE_TRY(le_spec_check_unchanged(model->variants[0], NULL, error));
    le_end_idle_threads(); /* they would spin on the cores that Python needs */
    LE_TRY(start(&state->python, error));
    le_child_set_timeout(state->python->child, le_spec_number(model->variants[0], "timeout"));
    LE_TRY(await_fork(state->python, error));
    LE_TRY(send_graph(model, state, error));
    reply answer;
    LE_TRY(receive(state->python->child, &answer, error));
    state->awaits_block = true;
    return LE_OK;
}

static void *new_scratch(const le_model *model, le_pool *pool)
{
    const size_t nodes = model->training.graph->node_count;
    workspace *const scratch = le_new(pool, workspace, 1);
    if (!scratch) return NULL;
    *scratch = (workspace){le_new(pool, double, nodes), le_new(pool, le_node, nodes + 1),
                           le_new(pool, bool, nodes)};
    return scratch;
}

static le_status ask(const session *state, size_t slot, const le_query *queries, size_t count,
                     le_error *error)
{
    const uint64_t request[] = {slot * state->slot_size, count};
    le_node *const users = (le_node *)(state->python->memory + request[0]);
    for (size_t i = 0; i < count; i++)
        users[i] = queries[i].user;
    return le_child_send(state->python->child, request, sizeof request, error);
}

static le_status malformed(le_error *error)
{
    return le_fail(error, "score() returned a sparse matrix with indices outside its shape");
}

static le_status rank_sparse(const le_model *model, const workspace *scratch, char *place,
                             size_t entries, const le_query *queries, size_t count, le_sink *sink,
                             le_error *error)
{
    const size_t *const starts = take(&place, (count + 1) * sizeof *starts);
    const le_node *const nodes = take(&place, entries * sizeof *nodes);
    const double *const scores = take(&place, entries * sizeof *scores);
    const le_node node_count = model->training.graph->node_count;
    const workspace into = *scratch;
    for (size_t i = 0; i < count; i++) {
        const size_t end = starts[i + 1];
        if (end > entries) return malformed(error);
        size_t touched = 0;
        for (size_t entry = starts[i]; entry < end; entry++) {
            const le_node node = nodes[entry];
            if (node >= node_count) return malformed(error);
            into.touched[touched] = node;
            touched += !into.is_touched[node];
            into.is_touched[node] = true;
            into.row[node] += scores[entry];
        }
        for (size_t j = 0; j < touched; j++)
            into.is_touched[into.touched[j]] = false;
        LE_TRY(le_answer_sparse(model, &queries[i], into.row, into.touched, touched, sink, error));
    }
    return LE_OK;
}

static le_status rank_block(const le_model *model, const workspace *scratch, size_t slot,
                            const le_query *queries, size_t count, le_sink *sink, le_error *error)
{
    const session *const state = model->state;
    reply answer;
    LE_TRY(receive(state->python->child, &answer, error));
    char *const place =
        state->python->memory + slot * state->slot_size + padded(count * sizeof(le_node));
    if (answer.kind == SPARSE)
        return rank_sparse(model, scratch, place, (size_t)answer.size, queries, count, sink, error);
    const size_t nodes = model->training.graph->node_count;
    for (size_t i = 0; i < count; i++)
        LE_TRY(answer.kind == DOUBLES
                   ? le_answer_dense(model, &queries[i], (double *)place + i * nodes, sink, error)
                   : le_answer_floats(model, &queries[i], (float *)place + i * nodes, sink, error));
    return LE_OK;
}

static le_status score(const le_model *model, void *scratch, const le_query *queries, size_t count,
                       le_sink *sink, le_error *error)
{
    session *const state = model->state;
    if (!state->awaits_block) return le_fail(error, "the scorer has failed before");
    state->awaits_block = false;
    const size_t rows = state->rows;
    for (size_t asked = 0, done = 0; done * rows < count; done++) {
        for (; asked < done + SLOTS && asked * rows < count; asked++)
            LE_TRY(ask(state, asked % SLOTS, queries + asked * rows,
                       MIN(rows, count - asked * rows), error));
        LE_TRY(rank_block(model, scratch, done % SLOTS, queries + done * rows,
                          MIN(rows, count - done * rows), sink, error));
    }
    state->awaits_block = true;
    return LE_OK;
}

static void release(le_model *model)
{
    const session *const state = model->state;
    if (!state) return;
    le_error ignored;
    const bool reusable = state->awaits_block && ask(state, 0, NULL, 0, &ignored) == LE_OK;
    stop(reusable ? exchange_idle(state->python) : state->python);
}

static const le_family family = {
    .fit = fit, .new_scratch = new_scratch, .score = score, .release = release};

const le_predictor le_predictor_python = {
    .name = "python",
    .help = "Your Python file's score(model, users), after its optional fit(adjacency); other "
            "keys become keyword arguments.",
    .parameters = (const le_parameter[]){{"file", LE_PATH, NULL, NULL, "the Python file"},
                                         LE_SIGNED_PARAMETER,
                                         LE_TIMEOUT_PARAMETER("per training graph"),
                                         {0}},
    .family = &family,
    .version = 1,
    .uses_values = true,
    .is_outside = true,
    .takes_any_keys = true,
};
