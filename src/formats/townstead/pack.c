/* Finds the files that a definition names. */
#include "townstead/definition.h"

#include <string.h>

enum { MAX_NESTING = 3 };

/* The path as the user would type it. */
static const char *shown_name(tassel_definition *definition, const char *path) {
    const char *own = definition->source->file_name;
    int folder_length = 0;
    for (int i = 0; own[i]; i++)
        folder_length = own[i] == '/' || own[i] == '\\' ? i + 1 : folder_length;
    return tassel_arena_printf(&definition->model->arena, "%.*s%s", folder_length, own, path);
}

bool tassel_pack_read(tassel_definition *definition, const char *path, tassel_pack_file *file) {
    tassel_json_reader *json = &definition->json;
    if (json->status != TASSEL_OK)
        return false;
    file->name = path ? shown_name(definition, path) : NULL;
    if (!file->name)
        return tassel_read_out_of_memory(json);
    tassel_status status =
        tassel_source_read(definition->source, definition->model, path, &file->bytes, &file->size, json->error);
    json->status = status == TASSEL_ERROR_NOT_FOUND ? TASSEL_OK : status;
    return status == TASSEL_OK;
}

static bool stays_in_pack(const char *name) {
    const char *colon = strchr(name, ':'), *path = colon ? colon + 1 : name;
    bool plain_namespace = !colon || (colon > name && !memchr(name, '/', (size_t)(colon - name)));
    return plain_namespace && path[0] && path[0] != '/' && !strpbrk(path, ":") && !strchr(name, '\\') &&
           !strstr(name, "..");
}

bool tassel_pack_read_named(tassel_definition *definition, const char *folder, const tassel_json *name,
                            const char *ending, tassel_pack_file *file) {
    const char *text = "";
    if (!tassel_read_string(&definition->json, name, &text))
        return false;
    if (!stays_in_pack(text))
        return tassel_read_fail(&definition->json, name,
                                "\"%s\" is not a name within the pack, such as \"ear\" or \"my_pack:ears/lop\"", text);
    tassel_arena *arena = &definition->model->arena;
    const char *up = definition->attachment_folder, *colon = strchr(text, ':');
    if (colon && tassel_pack_read(definition,
                                  tassel_arena_printf(arena, "%s../../%.*s/%s%s%s", up, (int)(colon - text), text,
                                                      folder, colon + 1, ending),
                                  file))
        return true;
    /* A pack's own files are found even if its folder has been renamed or copied out. */
    const char *below = strncmp(folder, "attachment/", strlen("attachment/")) == 0 ? strchr(folder, '/') + 1 : NULL;
    return tassel_pack_read(definition,
                            tassel_arena_printf(arena, "%s%s%s%s%s", up, below ? "" : "../", below ? below : folder,
                                                colon ? colon + 1 : text, ending),
                            file);
}

bool tassel_pack_parse(tassel_definition *definition, const tassel_pack_file *file, tassel_json_document *document,
                       tassel_json_reader *reader) {
    *reader = tassel_bedrock_reader(definition->model, document, definition->json.error);
    reader->status = tassel_json_parse(&definition->model->arena, file->bytes, file->size, file->name,
                                       TASSEL_JSON_LENIENT, document, reader->error);
    if (reader->status == TASSEL_OK)
        tassel_bedrock_is_object(reader, document->root);
    definition->json.status = reader->status;
    return reader->status == TASSEL_OK;
}

static bool read_geometry_file(tassel_definition *definition, const tassel_json *name, tassel_pack_file *file,
                               bool *is_project) {
    *is_project = !tassel_pack_read_named(definition, "attachment/geo/", name, ".geo.json", file);
    return !*is_project || tassel_pack_read_named(definition, "attachment/bbmodel/", name, ".bbmodel", file);
}

tassel_geometry *tassel_pack_geometry(tassel_definition *definition, const tassel_json *name) {
    static const char UP[] = "../../../";
    tassel_pack_file file = {0};
    bool is_project = false, found = false;
    /* The first geometry that is found shows how deep below `attachment` the definition lies. */
    bool depth_is_known = definition->attachment_folder != NULL;
    for (size_t depth = 0; !found && depth <= (depth_is_known ? 0 : MAX_NESTING); depth++) {
        if (!depth_is_known)
            definition->attachment_folder = UP + 3 * (MAX_NESTING - depth);
        found = read_geometry_file(definition, name, &file, &is_project);
    }
    if (!found && definition->json.status == TASSEL_OK) {
        const char *text = tassel_json_string(name, ""), *colon = strchr(text, ':'), *path = colon ? colon + 1 : text;
        tassel_read_fail(&definition->json, name,
                         "the geometry \"%s\" is missing; save it in the pack as attachment/geo/%s.geo.json or "
                         "attachment/bbmodel/%s.bbmodel",
                         text, path, path);
        definition->json.status = TASSEL_ERROR_NOT_FOUND;
        if (definition->json.error)
            definition->json.error->status = TASSEL_ERROR_NOT_FOUND;
    }
    tassel_json_document document;
    tassel_json_reader reader;
    if (!found || !tassel_pack_parse(definition, &file, &document, &reader))
        return NULL;
    tassel_geometry *geometry = is_project ? tassel_bbmodel_parse(&reader) : tassel_geo_parse(&reader, NULL);
    definition->json.status = reader.status;
    return geometry;
}
