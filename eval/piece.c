#include "eval/piece.h"

#include <string.h>

const char *const le_audit_names[LE_AUDIT_COUNT] = {
    [LE_AUDIT_USERS] = "users",
    [LE_AUDIT_HITS] = "hits",
    [LE_AUDIT_HIDDEN_LINKS] = "hidden-links",
    [LE_AUDIT_OTHER_LINKS] = "other-links",
    [LE_AUDIT_COLD_USERS] = "cold-users",
    [LE_AUDIT_COLD_LINKS] = "cold-links",
    [LE_AUDIT_REVERSE_SHARE] = "reverse-share",
    [LE_AUDIT_DEGREE_AUC] = "degree-auc",
    [LE_AUDIT_TIED_SHARE] = "tied-share",
    [LE_AUDIT_PRECISION_WITH_REVERSE] = "precision-with-reverse",
    [LE_AUDIT_PRECISION_WITHOUT_REVERSE] = "precision-without-reverse",
};

void le_piece_clear(le_piece *piece)
{
    le_pool_clear(&piece->pool);
    le_fields_clear(&piece->notes);
    *piece = (le_piece){0};
}

/* Packing and unpacking walk the same list of members, so that they cannot disagree. */
typedef struct {
    GByteArray *packed; /* NULL when unpacking */
    const uint8_t *next;
    size_t left;
    le_pool *pool;
    bool damaged;
} transfer;

static void copy_bytes(transfer *way, void *member, size_t size)
{
    if (size == 0 || way->damaged) return;
    if (size > (way->packed ? G_MAXUINT - way->packed->len : way->left)) {
        way->damaged = true;
    } else if (way->packed) {
        g_byte_array_append(way->packed, member, (guint)size);
    } else {
        memcpy(member, way->next, size);
        way->next += size;
        way->left -= size;
    }
}

static void *copy_array(transfer *way, void *array, size_t count, size_t size)
{
    if (count == 0 || size == 0 || way->damaged) return array;
    if (!way->packed) {
        array = count <= way->left / size ? le_pool_allocate(way->pool, count, size) : NULL;
        way->damaged = !array;
    }
    copy_bytes(way, array, count * size);
    return array;
}

static char *copy_text(transfer *way, char *text)
{
    size_t size = way->packed ? strlen(text) + 1 : 0;
    copy_bytes(way, &size, sizeof size);
    text = copy_array(way, text, size, 1);
    way->damaged = way->damaged || size == 0 || text[size - 1] != '\0';
    return text;
}

static void copy_members(transfer *way, le_piece *piece)
{
    size_t note_count = piece->notes.count;
    size_t *const counts[] = {&piece->value_count,  &piece->audit_count, &piece->column_count,
                              &piece->degree_count, &piece->user_count,  &piece->roc_count,
                              &note_count};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        copy_bytes(way, counts[i], sizeof(size_t));
    copy_bytes(way, &piece->seconds, sizeof(double));
    copy_bytes(way, &piece->seconds_per_user, sizeof(double));

    const size_t row = piece->column_count * sizeof(double);
    piece->values = copy_array(way, piece->values, piece->value_count, sizeof(le_value));
    piece->audit = copy_array(way, piece->audit, piece->audit_count, sizeof(le_audit_value));
    piece->columns = copy_array(way, piece->columns, piece->column_count, sizeof(le_column));
    piece->degrees = copy_array(way, piece->degrees, piece->degree_count, sizeof(le_degree_class));
    piece->degree_means = copy_array(way, piece->degree_means, piece->degree_count, row);
    piece->user_degrees = copy_array(way, piece->user_degrees, piece->user_count, sizeof(uint32_t));
    piece->user_values = copy_array(way, piece->user_values, piece->user_count, row);
    piece->roc = copy_array(way, piece->roc, piece->roc_count, sizeof(double));

    for (size_t i = 0; i < note_count && !way->damaged; i++) {
        const char *const key = copy_text(way, way->packed ? piece->notes.items[i].key : NULL);
        const char *const value = copy_text(way, way->packed ? piece->notes.items[i].value : NULL);
        if (!way->packed && !way->damaged) le_fields_set(&piece->notes, key, value, NULL);
    }
}

void le_piece_pack(const le_piece *piece, GByteArray *bytes)
{
    le_piece view = *piece;
    copy_members(&(transfer){.packed = bytes}, &view);
}

le_status le_piece_unpack(const uint8_t *bytes, size_t size, le_piece *piece, le_error *error)
{
    *piece = (le_piece){0};
    transfer way = {.next = bytes, .left = size, .pool = &piece->pool};
    copy_members(&way, piece);
    if (!way.damaged && way.left == 0) return LE_OK;
    const bool out_of_memory = piece->pool.failed;
    le_piece_clear(piece);
    return out_of_memory ? le_out_of_memory(error) : le_fail(error, "a result's record is damaged");
}
