/* The tables of results.h5. Changing one means a new format, and a reader for the old one. */
#include "eval/store/listing.h"

static void list_about(const void *source, const le_rows *rows)
{
    const le_fields *const about = &((const le_results *)source)->about;
    for (size_t i = 0; i < about->count; i++)
        LE_ROW(rows, {about->items[i].key}, {about->items[i].value});
}

const le_listing le_about_listing = {"about", "key,value", "tt", list_about};

static void list_fields(const le_setting *setting, const char *predictor, const char *kind,
                        const le_fields *fields, const le_rows *rows)
{
    for (size_t i = 0; i < fields->count; i++)
        LE_ROW(rows, LE_SETTING_CELLS(setting), {predictor}, {kind}, {fields->items[i].key},
               {fields->items[i].value});
}

static void list_texts(const le_setting *setting, const char *kind, char *const *texts,
                       const le_rows *rows)
{
    for (; texts && *texts; texts++)
        LE_ROW(rows, LE_SETTING_CELLS(setting), {""}, {kind}, {""}, {*texts});
}

static void list_facts(const void *source, const le_rows *rows)
{
    const GPtrArray *const settings = ((const le_results *)source)->settings;
    for (guint i = 0; i < settings->len; i++) {
        const le_setting *const setting = settings->pdata[i];
        LE_ROW(rows, LE_SETTING_CELLS(setting), {""}, {"setting"}, {""}, {""});
        list_texts(setting, "group", setting->groups, rows);
        list_texts(setting, "k", setting->cutoffs, rows);
        list_fields(setting, "", "protocol", &setting->protocol, rows);
        list_fields(setting, "", "graph", &setting->facts, rows);
        list_fields(setting, "", "graph-sweep", &setting->swept, rows);
        for (guint j = 0; j < setting->series->len; j++) {
            const le_series *const series = setting->series->pdata[j];
            LE_ROW(rows, LE_SETTING_CELLS(setting), {series->label}, {"series"}, {""}, {""});
            list_fields(setting, series->label, "predictor", &series->facts, rows);
            list_fields(setting, series->label, "predictor-sweep", &series->swept, rows);
        }
    }
}

const le_listing le_facts_listing = {"facts", LE_SETTING_HEADER "predictor,kind,key,value",
                                     "ttttttt", list_facts};

static void list_figures(const void *source, const le_rows *rows)
{
    const GPtrArray *const figures = ((const le_results *)source)->figures;
    for (guint i = 0; i < figures->len; i++) {
        const le_figure_spec *const figure = figures->pdata[i];
        for (size_t j = 0; j < figure->keys.count; j++)
            LE_ROW(rows, {figure->name}, {figure->keys.items[j].key},
                   {figure->keys.items[j].value});
    }
}

const le_listing le_figures_listing = {"figures", "figure,key,value", "ttt", list_figures};

static void list_published(const void *source, const le_rows *rows)
{
    const GPtrArray *const published = ((const le_results *)source)->published;
    for (guint i = 0; i < published->len; i++) {
        const le_published *const row = published->pdata[i];
        LE_ROW(rows, {row->dataset}, {row->probe}, {row->predictor}, {row->group}, {row->metric},
               {row->k}, {.real = row->value}, {.real = row->deviation});
    }
}

const le_listing le_published_listing = {"published",
                                         "dataset,probe,predictor,group,metric,k,value,deviation",
                                         "ttttttrr", list_published};

static void list_pieces(const void *source, const le_rows *rows)
{
    for (le_place at = {0}; le_results_next(source, &at);) {
        const le_piece *const piece = at.piece;
        LE_ROW(rows, LE_PLACE_CELLS(at), {.real = piece->seconds},
               {.real = piece->seconds_per_user}, {.count = piece->value_count},
               {.count = piece->audit_count}, {.count = piece->notes.count},
               {.count = piece->column_count}, {.count = piece->degree_count},
               {.count = piece->user_count}, {.count = piece->roc_count});
    }
}

const le_listing le_pieces_listing = {
    "pieces",
    LE_PLACE_HEADER "seconds,seconds_per_user,value_rows,audit_rows,note_rows,column_rows,"
                    "degree_rows,user_rows,roc_points",
    "ttttcrrccccccc", list_pieces};

static void list_values(const void *source, const le_rows *rows)
{
    for (le_place at = {0}; le_results_next(source, &at);)
        for (size_t i = 0; i < at.piece->value_count; i++) {
            const le_value *const value = &at.piece->values[i];
            LE_ROW(rows, LE_PLACE_CELLS(at), {at.setting->groups[value->group]},
                   {le_metrics[value->metric].name}, {le_setting_cutoff(at.setting, value->cutoff)},
                   {.real = value->value});
        }
}

const le_listing le_values_listing = {"values", LE_PLACE_HEADER "group,metric,k,value", "ttttctttr",
                                      list_values};

static void list_audit(const void *source, const le_rows *rows)
{
    for (le_place at = {0}; le_results_next(source, &at);)
        for (size_t i = 0; i < at.piece->audit_count; i++) {
            const le_audit_value *const value = &at.piece->audit[i];
            LE_ROW(rows, LE_PLACE_CELLS(at), {le_audit_names[value->id]},
                   {le_setting_cutoff(at.setting, value->cutoff)}, {.real = value->value});
        }
}

const le_listing le_audit_listing = {"audit", LE_PLACE_HEADER "item,k,value", "ttttcttr",
                                     list_audit};

static void list_notes(const void *source, const le_rows *rows)
{
    for (le_place at = {0}; le_results_next(source, &at);)
        for (size_t i = 0; i < at.piece->notes.count; i++)
            LE_ROW(rows, LE_PLACE_CELLS(at), {at.piece->notes.items[i].key},
                   {at.piece->notes.items[i].value});
}

const le_listing le_notes_listing = {"notes", LE_PLACE_HEADER "key,value", "ttttctt", list_notes};

const le_piece *le_setting_columns(const le_setting *setting)
{
    for (le_place at = {0}; le_setting_next(setting, &at);)
        if (at.piece->column_count) return at.piece;
    return NULL;
}

static void list_columns(const void *source, const le_rows *rows)
{
    const le_piece *const piece = le_setting_columns(source);
    for (size_t i = 0; piece && i < piece->column_count; i++)
        LE_ROW(rows, {le_metrics[piece->columns[i].metric].name},
               {le_setting_cutoff(source, piece->columns[i].cutoff)});
}

const le_listing le_columns_listing = {"columns", "metric,k", "tt", list_columns};

static void list_degrees(const void *source, const le_rows *rows)
{
    for (le_place at = {0}; le_setting_next(source, &at);)
        for (size_t i = 0; i < at.piece->degree_count; i++)
            LE_ROW(rows, {at.series->label}, {.count = at.run},
                   {.count = at.piece->degrees[i].degree}, {.count = at.piece->degrees[i].users});
}

const le_listing le_degrees_listing = {"degrees", "predictor,run,degree,users", "tccc",
                                       list_degrees};

static void list_users(const void *source, const le_rows *rows)
{
    for (le_place at = {0}; le_setting_next(source, &at);)
        for (size_t i = 0; i < at.piece->user_count; i++)
            LE_ROW(rows, {at.series->label}, {.count = at.run},
                   {.count = at.piece->user_degrees[i]});
}

const le_listing le_users_listing = {"users", "predictor,run,degree", "tcc", list_users};

static void list_out_degrees(const void *source, const le_rows *rows)
{
    const le_setting *const setting = source;
    for (size_t i = 0; i < setting->degree_count; i++)
        LE_ROW(rows, {.count = setting->degrees[i].degree}, {.count = setting->degrees[i].users});
}

const le_listing le_out_degrees_listing = {"out_degrees", "degree,nodes", "cc", list_out_degrees};

static void list_drawn_nodes(const void *source, const le_rows *rows)
{
    const le_drawing *const drawing = &((const le_setting *)source)->drawing;
    for (size_t i = 0; i < drawing->node_count; i++) {
        const le_drawn_node *const node = &drawing->nodes[i];
        LE_ROW(rows, {.real = node->x}, {.real = node->y}, {.count = node->degree},
               {.count = node->hops});
    }
}

const le_listing le_drawn_nodes_listing = {"drawn_nodes", "x,y,degree,hops", "rrcc",
                                           list_drawn_nodes};

static void list_drawn_links(const void *source, const le_rows *rows)
{
    const le_drawing *const drawing = &((const le_setting *)source)->drawing;
    for (size_t i = 0; i < drawing->link_count; i++)
        LE_ROW(rows, {.count = drawing->links[i].from}, {.count = drawing->links[i].to});
}

const le_listing le_drawn_links_listing = {"drawn_links", "source,target", "cc", list_drawn_links};
