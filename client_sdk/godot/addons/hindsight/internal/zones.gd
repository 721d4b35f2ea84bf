## The tags that hitboxes get from their bones' names. They are those of `hindsight import`.

const Nodes := preload("nodes.gd")

const HEAD := "Hit.Zone.Head"
const ARM := "Hit.Zone.Limb.Arm"
const CHEST := "Hit.Zone.Chest"
const BY_WORDS: Dictionary[String, String] = {
	"head": HEAD,
	"arm(?!ature|ou?r)|hand|elbow|weapon": ARM,
	"leg|thigh|knee|shin|calf|foot": "Hit.Zone.Limb.Leg",
	"hip|pelvis": "Hit.Zone.Stomach",
}


static func all() -> Array:
	return BY_WORDS.values() + [CHEST]


## It is empty for a shape that has no metadata and is on no bone.
static func tag_of(shape: Node, body: Node) -> String:
	var tag := Nodes.inherited_meta(shape, body, &"hindsight_tag")
	var attachment := Nodes.attachment_of(shape, body)
	if not tag.is_empty() or attachment == null:
		return tag
	for words in BY_WORDS:
		if RegEx.create_from_string(words).search(attachment.bone_name.to_lower()) != null:
			return BY_WORDS[words]
	return CHEST
