#include "command.h"
#include "input.h"
#include "load.h"
#include "output.h"
#include "setup/edit.h"

#include <stdlib.h>
#include <string.h>

/* --from takes a hash, or the earlier file itself. */
static bool earlier_hash(const char *from, char hash[TASSEL_HASH_SIZE], const char **result) {
    *result = from;
    if (!from || !tassel_cli_exists(from))
        return true;
    cli_bytes earlier;
    if (!tassel_cli_read(from, &earlier, NULL))
        return false;
    tassel_content_hash(earlier.data, earlier.size, hash);
    free(earlier.data);
    *result = hash;
    return true;
}

static int edit_groups(const cli_args *args, tassel_model *model, cli_edit *file) {
    bool names_group = args->operand_count > 1 &&
                       (!strchr(args->operands[1], '=') || tassel_model_find_bone(model, args->operands[1], NULL) >= 0);
    char hash[TASSEL_HASH_SIZE];
    tassel_physics_edit edit = tassel_default_physics_edit();
    edit.group = names_group ? args->operands[1] : "all";
    edit.assignments = args->operands + 1 + names_group;
    edit.assignment_count = args->operand_count - 1 - names_group;
    edit.preset = tassel_cli_text(args, "preset");
    edit.rekey = tassel_cli_has(args, "rekey");
    edit.new_format = tassel_cli_text(args, "format");
    if (!earlier_hash(tassel_cli_text(args, "from"), hash, &edit.rekey_from))
        return CLI_BAD_INPUT;
    if (tassel_cli_has(args, "remove"))
        return tassel_cli_error("--remove is for colliders; say which with --collider NAME");
    if (args->operand_count == 1 && !edit.preset && !edit.rekey && !edit.rekey_from && file->old.size)
        return tassel_cli_error(
            "say what to change: a group and NAME=VALUE, --preset or --rekey; see `tassel set --help`");
    return tassel_cli_finish_edit(args, file,
                                  tassel_physics_edit_file(model, file->old.data, file->old.size, file->path, &edit,
                                                           &file->result, &file->notes, &file->error));
}

static int edit_collider(const cli_args *args, tassel_model *model, cli_edit *file) {
    if (tassel_cli_has(args, "preset") || tassel_cli_has(args, "rekey") || tassel_cli_has(args, "from"))
        return tassel_cli_error("--preset, --rekey and --from are for groups; run them without --collider");
    tassel_collider_edit edit = tassel_default_collider_edit();
    edit.collider = tassel_cli_text(args, "collider");
    edit.assignments = args->operands + 1;
    edit.assignment_count = args->operand_count - 1;
    edit.remove = tassel_cli_has(args, "remove");
    return tassel_cli_finish_edit(args, file,
                                  tassel_physics_edit_collider(model, file->old.data, file->old.size, file->path, &edit,
                                                               &file->result, &file->notes, &file->error));
}

static int run(const cli_args *args) {
    tassel_model *model = tassel_cli_load_model(args->operands[0], tassel_cli_text(args, "stage"), NULL);
    cli_edit file = {0};
    int status = CLI_BAD_INPUT;
    if (model && tassel_cli_start_edit(args, &file))
        status = (tassel_cli_has(args, "collider") ? edit_collider : edit_groups)(args, model, &file);
    tassel_cli_release_edit(&file);
    tassel_model_destroy(model);
    return status;
}

static const cli_option options[] = {
    {"physics", CLI_PATH, "FILE", "the rig file, Decentraland metadata or Townstead definition to edit or create",
     .required = true},
    {"preset", CLI_CHOICE, "NAME",
     "start a spring or cloth group from recommended values, a spring's center bone included",
     .choices = "long-hair|short-hair|earring|cape|belt|ghost|skirt|dress|coat|flag"},
    {"collider", CLI_TEXT, "NAME",
     .help = "add or change this collider, in place of a group; also an index, or a name with *"},
    {"remove", .help = "remove that collider"},
    {"rekey", CLI_FLAG, .help = "Decentraland: move the tuning of an earlier export to this model's hash"},
    {"from", CLI_PATH, "HASH", .help = "which entry --rekey moves: a hash, its start, or the earlier .glb"},
    {"format", CLI_CHOICE, "NAME", "for a new file (default: rig for *.tassel.json, else what suits the model)",
     .choices = "rig|dcl|townstead"},
    {"stage", CLI_TEXT, "NAME", .help = "the life stage of a Townstead definition"},
    CLI_EDIT_OUTPUT_OPTION,
    {0},
};

const cli_command tassel_cli_set_command = {
    .name = "set",
    .usage = "MODEL --physics FILE GROUP|all [NAME=VALUE...]",
    .summary = "tune a physics file, or start one",
    .description =
        "Changes values in a physics file and keeps its comments, order and layout. If the result would not load, "
        "the old file stays. The model is never written.\n"
        "GROUP is a group's name, its root bone's name, a name with * for any text, an index from 0, the name of "
        "some sharedSettings, or all. A bone that is in no group starts a new group. In a rig file, model=NAME "
        "picks a group's solver; the old solver's parameters are dropped, but its radius is kept.\n"
        "A value is a number, X,Y,Z, a bone, a list with commas, JSON, or none. A dot reaches into an object, as in "
        "limit.angle=40. A number for a curve sets its scale and keeps its keys. A value for a group replaces those "
        "of its joints.\n"
        "A collider's offset and tail are metres along its bone's axes, whatever the armature's scale, or a bone to "
        "end at: --collider Thigh bone=LeftUpLeg tail=LeftLeg radius=0.08. Every group hits a new collider that has "
        "no layers.\n"
        "Decentraland's metadata has an entry for each .glb, by its hash. Run set once for each body shape. After "
        "exporting a model again, use --rekey, which lists the chains that came or went. The spring presets are the "
        "middles of the ranges that Decentraland recommends.",
    .examples = {"tassel set hair.glb --physics hair.json all --preset long-hair",
                 "tassel set hair.glb --physics hair.json Hair_springBone_1 drag=0.3 center=none",
                 "tassel set hair.glb --physics hair.json --rekey",
                 "tassel set fox.glb --physics fox.tassel.json Tail model=verlet elasticity=2"},
    .min_operands = 1,
    .max_operands = CLI_ANY_NUMBER,
    .options = options,
    .run = run,
};
