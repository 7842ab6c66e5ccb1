/* results.h5 into results. The table `pieces` says how many rows of each other table belong to
 * each piece, in order. Nothing in the file is trusted: a function returns false if it is amiss. */
#include "eval/store/format.h"
#include "eval/store/h5.h"

#include <string.h>

enum { MOST_RUNS = 1 << 24, FIRST_OWN_CELL = 5 };

typedef struct {
    le_h5_stream pieces, values, audit, notes, roc;
    const le_cell *piece_row; /* the next of `pieces`; NULL at the end */
    bool out_of_memory;
} root_reader;

typedef struct {
    le_h5_stream degrees, degree_means, users, user_values;
    GArray *columns;
} setting_reader;

static void clear_root_reader(root_reader *reader)
{
    le_h5_clear(&reader->pieces);
    le_h5_clear(&reader->values);
    le_h5_clear(&reader->audit);
    le_h5_clear(&reader->notes);
    le_h5_clear(&reader->roc);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(root_reader, clear_root_reader)

static void clear_setting_reader(setting_reader *reader)
{
    le_h5_clear(&reader->degrees);
    le_h5_clear(&reader->degree_means);
    le_h5_clear(&reader->users);
    le_h5_clear(&reader->user_values);
    g_array_unref(reader->columns);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(setting_reader, clear_setting_reader)

static bool read_attribute(hid_t file, const char *name, int32_t *value)
{
    g_auto(le_hid) attribute = H5Aopen(file, name, H5P_DEFAULT);
    g_auto(le_hid) space = H5Aget_space(attribute);
    return H5Sget_simple_extent_npoints(space) == 1 &&
           H5Aread(attribute, H5T_NATIVE_INT32, value) >= 0;
}

static bool read_table(hid_t group, const le_listing *listing,
                       bool (*take)(void *target, const le_cell *row), void *target)
{
    g_auto(le_h5_stream) table = {0};
    le_h5_open_table(&table, group, listing);
    for (const le_cell *row = NULL; (row = le_h5_next(&table));)
        if (!take(target, row)) return false;
    return le_h5_done(&table);
}

static bool take_about(void *results, const le_cell *row)
{
    le_fields_set(&((le_results *)results)->about, row[0].text, row[1].text, NULL);
    return true;
}

static bool take_figure(void *results, const le_cell *row)
{
    le_fields_set(&le_results_figure(results, row[0].text)->keys, row[1].text, row[2].text, NULL);
    return true;
}

static bool take_published(void *results, const le_cell *row)
{
    le_results_publish(results, &(le_published){(char *)row[0].text, (char *)row[1].text,
                                                (char *)row[2].text, (char *)row[3].text,
                                                (char *)row[4].text, (char *)row[5].text,
                                                row[6].real, row[7].real});
    return true;
}

static bool take_fact(void *results, const le_cell *row)
{
    le_setting *const setting = le_results_setting(results, row[0].text, row[1].text, row[2].text);
    const char *const kind = row[4].text;
    le_fields *fields = NULL;
    if (g_str_equal(kind, "series"))
        le_setting_series(setting, row[3].text);
    else if (g_str_equal(kind, "group"))
        le_texts_add(&setting->groups, row[6].text);
    else if (g_str_equal(kind, "k"))
        le_texts_add(&setting->cutoffs, row[6].text);
    else if (g_str_equal(kind, "protocol"))
        fields = &setting->protocol;
    else if (g_str_equal(kind, "graph"))
        fields = &setting->facts;
    else if (g_str_equal(kind, "graph-sweep"))
        fields = &setting->swept;
    else if (g_str_equal(kind, "predictor"))
        fields = &le_setting_series(setting, row[3].text)->facts;
    else if (g_str_equal(kind, "predictor-sweep"))
        fields = &le_setting_series(setting, row[3].text)->swept;
    else
        return g_str_equal(kind, "setting");
    if (fields) le_fields_set(fields, row[5].text, row[6].text, NULL);
    return true;
}

/* Rows go through the cut-offs in order, so *cutoff, the last one found, is a good start. */
static bool find_cutoff(const le_setting *setting, const char *text, uint32_t *cutoff)
{
    const uint32_t next = *cutoff + 1;
    if (setting->cutoffs && setting->cutoffs[next] && g_str_equal(setting->cutoffs[next], text))
        *cutoff = next;
    else
        *cutoff = *text ? le_text_index(setting->cutoffs, text) : LE_NO_CUTOFF;
    return !*text || *cutoff != LE_NO_CUTOFF;
}

static bool read_values(le_h5_stream *table, const le_setting *setting, le_piece *piece)
{
    uint32_t cutoff = LE_NO_CUTOFF;
    for (size_t i = 0; i < piece->value_count; i++) {
        const le_cell *row = le_h5_next(table);
        if (!row) return false;
        row += FIRST_OWN_CELL;
        if (!find_cutoff(setting, row[2].text, &cutoff)) return false;
        const le_value value = {le_text_index(setting->groups, row[0].text),
                                le_metric_find(row[1].text), cutoff, row[3].real};
        if (value.group == LE_NO_CUTOFF || value.metric == LE_METRIC_COUNT) return false;
        piece->values[i] = value;
    }
    return true;
}

static bool read_audit(le_h5_stream *table, const le_setting *setting, le_piece *piece)
{
    uint32_t cutoff = LE_NO_CUTOFF;
    for (size_t i = 0; i < piece->audit_count; i++) {
        const le_cell *row = le_h5_next(table);
        if (!row) return false;
        row += FIRST_OWN_CELL;
        le_audit_id id = 0;
        while (id < LE_AUDIT_COUNT && !g_str_equal(le_audit_names[id], row[0].text))
            id++;
        if (id == LE_AUDIT_COUNT || !find_cutoff(setting, row[1].text, &cutoff)) return false;
        piece->audit[i] = (le_audit_value){id, cutoff, row[2].real};
    }
    return true;
}

static bool read_notes(le_h5_stream *table, size_t count, le_piece *piece)
{
    for (size_t i = 0; i < count; i++) {
        const le_cell *const row = le_h5_next(table);
        if (!row) return false;
        le_fields_set(&piece->notes, row[FIRST_OWN_CELL].text, row[FIRST_OWN_CELL + 1].text, NULL);
    }
    return true;
}

static bool read_details(setting_reader *reader, le_piece *piece)
{
    for (size_t i = 0; i < piece->column_count; i++)
        piece->columns[i] = g_array_index(reader->columns, le_column, i);
    for (size_t i = 0; i < piece->degree_count; i++) {
        const le_cell *const row = le_h5_next(&reader->degrees);
        if (!row) return false;
        piece->degrees[i] = (le_degree_class){(uint32_t)row[2].count, (uint32_t)row[3].count};
    }
    for (size_t i = 0; i < piece->user_count; i++) {
        const le_cell *const row = le_h5_next(&reader->users);
        if (!row) return false;
        piece->user_degrees[i] = (uint32_t)row[2].count;
    }
    return le_h5_read_rows(&reader->degree_means, piece->degree_means, piece->degree_count,
                           piece->column_count) &&
           le_h5_read_rows(&reader->user_values, piece->user_values, piece->user_count,
                           piece->column_count);
}

static bool allocate_piece(le_piece *piece)
{
    le_pool *const pool = &piece->pool;
    piece->values = le_new(pool, le_value, piece->value_count);
    piece->audit = le_new(pool, le_audit_value, piece->audit_count);
    piece->columns = le_new(pool, le_column, piece->column_count);
    piece->degrees = le_new(pool, le_degree_class, piece->degree_count);
    piece->degree_means = le_new(pool, double, piece->degree_count * piece->column_count);
    piece->user_degrees = le_new(pool, uint32_t, piece->user_count);
    piece->user_values = le_new(pool, double, piece->user_count * piece->column_count);
    piece->roc = le_new(pool, double, piece->roc_count);
    return !pool->failed;
}

static bool read_piece(root_reader *root, setting_reader *reader, le_setting *setting)
{
    const le_cell *const row = root->piece_row;
    le_series *const series = le_setting_find(setting, row[3].text);
    const uint64_t run = row[4].count;
    g_auto(le_piece) piece = {.seconds = row[5].real,
                              .seconds_per_user = row[6].real,
                              .value_count = row[7].count,
                              .audit_count = row[8].count,
                              .column_count = row[10].count,
                              .degree_count = row[11].count,
                              .user_count = row[12].count,
                              .roc_count = row[13].count};
    if (!series || run < 1 || run > MOST_RUNS || piece.value_count > root->values.rows ||
        piece.audit_count > root->audit.rows || piece.degree_count > reader->degrees.rows ||
        piece.user_count > reader->users.rows ||
        (piece.column_count && piece.column_count != reader->columns->len) ||
        (piece.roc_count && piece.roc_count != LE_ROC_POINTS))
        return false;
    root->out_of_memory = !allocate_piece(&piece);
    if (root->out_of_memory || !read_values(&root->values, setting, &piece) ||
        !read_audit(&root->audit, setting, &piece) ||
        !read_notes(&root->notes, row[9].count, &piece) || !read_details(reader, &piece) ||
        !le_h5_read_rows(&root->roc, piece.roc, 1, piece.roc_count))
        return false;
    le_series_put(series, (uint32_t)run, &piece);
    return true;
}

static bool read_columns(hid_t group, const le_setting *setting, GArray *columns)
{
    g_auto(le_h5_stream) table = {0};
    le_h5_open_table(&table, group, &le_columns_listing);
    le_column column = {.cutoff = LE_NO_CUTOFF};
    for (const le_cell *row = NULL; (row = le_h5_next(&table));) {
        column.metric = le_metric_find(row[0].text);
        if (column.metric == LE_METRIC_COUNT || !find_cutoff(setting, row[1].text, &column.cutoff))
            return false;
        g_array_append_val(columns, column);
    }
    return le_h5_done(&table);
}

static bool read_out_degrees(hid_t group, le_setting *setting)
{
    g_auto(le_h5_stream) table = {0};
    le_h5_open_table(&table, group, &le_out_degrees_listing);
    setting->degrees = le_new(&setting->pool, le_degree_class, table.rows);
    for (const le_cell *row = NULL; setting->degrees && (row = le_h5_next(&table));)
        setting->degrees[setting->degree_count++] =
            (le_degree_class){(uint32_t)row[0].count, (uint32_t)row[1].count};
    return le_h5_done(&table);
}

static bool read_drawing(hid_t group, le_setting *setting)
{
    g_auto(le_h5_stream) nodes = {0};
    g_auto(le_h5_stream) links = {0};
    le_h5_open_table(&nodes, group, &le_drawn_nodes_listing);
    le_h5_open_table(&links, group, &le_drawn_links_listing);
    le_drawing *const drawing = &setting->drawing;
    drawing->nodes = le_new(&setting->pool, le_drawn_node, nodes.rows);
    drawing->links = le_new(&setting->pool, le_drawn_link, links.rows);
    if (setting->pool.failed) return false;
    for (const le_cell *row = NULL; (row = le_h5_next(&nodes));)
        drawing->nodes[drawing->node_count++] = (le_drawn_node){
            row[0].real, row[1].real, (uint32_t)row[2].count, (uint32_t)row[3].count};
    for (const le_cell *row = NULL; (row = le_h5_next(&links));) {
        if (MAX(row[0].count, row[1].count) >= drawing->node_count) return false;
        drawing->links[drawing->link_count++] =
            (le_drawn_link){(uint32_t)row[0].count, (uint32_t)row[1].count};
    }
    return le_h5_done(&nodes) && le_h5_done(&links);
}

static bool read_setting(hid_t file, guint number, root_reader *root, le_setting *setting)
{
    g_autofree char *name = g_strdup_printf("settings/%u", number);
    g_auto(le_hid) group = H5Gopen2(file, name, H5P_DEFAULT);
    g_auto(setting_reader) reader = {.columns = g_array_new(false, false, sizeof(le_column))};
    if (!read_columns(group, setting, reader.columns) || !read_out_degrees(group, setting) ||
        !read_drawing(group, setting))
        return false;
    le_h5_open_table(&reader.degrees, group, &le_degrees_listing);
    le_h5_open_table(&reader.users, group, &le_users_listing);
    le_h5_open_matrix(&reader.degree_means, group, "degree_means");
    le_h5_open_matrix(&reader.user_values, group, "user_values");
    while (root->piece_row && g_str_equal(root->piece_row[0].text, setting->dataset) &&
           g_str_equal(root->piece_row[1].text, setting->split) &&
           g_str_equal(root->piece_row[2].text, setting->probe)) {
        if (!read_piece(root, &reader, setting)) return false;
        root->piece_row = le_h5_next(&root->pieces);
    }
    return le_h5_done(&reader.degrees) && le_h5_done(&reader.degree_means) &&
           le_h5_done(&reader.users) && le_h5_done(&reader.user_values);
}

static bool read_results(hid_t file, root_reader *root, le_results *results)
{
    if (!read_table(file, &le_about_listing, take_about, results) ||
        !read_table(file, &le_facts_listing, take_fact, results) ||
        !read_table(file, &le_figures_listing, take_figure, results) ||
        !read_table(file, &le_published_listing, take_published, results))
        return false;
    le_h5_open_table(&root->pieces, file, &le_pieces_listing);
    le_h5_open_table(&root->values, file, &le_values_listing);
    le_h5_open_table(&root->audit, file, &le_audit_listing);
    le_h5_open_table(&root->notes, file, &le_notes_listing);
    le_h5_open_matrix(&root->roc, file, "roc");
    root->piece_row = le_h5_next(&root->pieces);
    for (guint i = 0; i < results->settings->len; i++)
        if (!read_setting(file, i + 1, root, results->settings->pdata[i])) return false;
    return !root->piece_row && le_h5_done(&root->pieces) && le_h5_done(&root->values) &&
           le_h5_done(&root->audit) && le_h5_done(&root->notes) && le_h5_done(&root->roc);
}

le_status le_format_read(const char *path, le_results *results, int32_t *lineage, le_error *error)
{
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    g_auto(le_hid) access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true); /* the file is never changed in place */
    g_auto(le_hid) file = H5Fopen(path, H5F_ACC_RDONLY, access);
    int32_t format = 0;
    if (read_attribute(file, "format", &format) && format > LE_STORE_FORMAT)
        return le_fail(error,
                       "%s has format %d, which is newer than this linkeval reads (%d); "
                       "upgrade linkeval",
                       path, format, LE_STORE_FORMAT);
    g_auto(root_reader) root = {0};
    if (format >= 1 && read_attribute(file, "lineage", lineage) &&
        read_results(file, &root, results))
        return LE_OK;
    if (root.out_of_memory) return le_out_of_memory(error);
    return le_fail(error,
                   "%s is damaged, or is not linkeval's; restore it, or compute it again with "
                   "`linkeval run --force`",
                   path);
}
