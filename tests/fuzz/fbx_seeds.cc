#include "tests/fuzz/fbx_seeds.h"

#include <zlib.h>

#include "service/content/fbx/fbx_binary.h"
#include "service/content/fbx/fbx_text.h"

namespace hindsight {
namespace {

constexpr char kFbxText[] = R"(; A comment
FBXHeaderExtension: { FBXVersion: 7400 }
Definitions: { ObjectType: "Model" { PropertyTemplate: "FbxNode" { Properties70: {
  P: "InheritType", "", "", "",0 } } } }
Objects: {
Model: 1, "Model::a", "Mesh" { Properties70: {
  P: "Lcl Rotation", "", "", "",30,1e-7,-4.5 P: "Lcl Scaling", "", "", "",1,-2,3
  P: "RotationPivot", "", "", "",1,2,3 P: "PostRotation", "", "", "",0,90,0
  P: "RotationOrder", "", "", "",3 P: "GeometricScaling", "", "", "",2,2,1 } }
Model: 2, "Model::b", "Mesh" { Properties70: { P: "InheritType", "", "", "",2 } }
Geometry: 3, "Geometry::c", "Mesh" { Properties70: { P: "s", "", "", "",50 }
  Vertices: *12 { a: 0,0,0,1.5,0,0,1,1,0,0,1,2 }
  PolygonVertexIndex: *7 { a: 0,1,2,-4,0,1,-3 }
  Shape: "s" { Indexes: *1 { a: 1 } Vertices: *3 { a: 0,0,1 } }
  LayerElementMaterial: 0 { MappingInformationType: "ByPolygon" Materials: *2 { a: 1,0 } }
  Layer: 0 { LayerElement: { Type: "LayerElementMaterial" TypedIndex: 0 } } }
Material: 4, "Material::d", "" { }
Deformer: 5, "", "BlendShape" { }
Deformer: 6, "", "BlendShapeChannel" { DeformPercent: 25 }
Geometry: 7, "", "Shape" { Indexes: *1 { a: 2 } Vertices: *3 { a: 1,0,0 } }
Deformer: 8, "", "Cluster" { Indexes: *1 { a: 0 } }
AnimationStack: 9 AnimationLayer: 10 AnimationCurveNode: 11
AnimationCurve: 12 { KeyValueFloat: *1 { a: 1 } } }
Connections: { C: "OO",1,0 C: "OO",2,1 C: "OO",3,1 C: "OO",3,2 C: "OO",4,1 C: "OO",5,3 C: "OO",6,5
  C: "OO",7,6 C: "OO",8,5 C: "OO",10,9 C: "OO",11,10 C: "OP",11,1,"Lcl Translation"
  C: "OP",12,11,"d|X" C: "OP",12,11,"d|Y" C: "OP",12,11,"d|Z" })";

constexpr char kFbxCharacterText[] = R"(FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: { P: "UnitScaleFactor", "", "", "",2.5 P: "UpAxis", "", "", "",2 } }
Objects: {
Model: 1, "Model::hips", "LimbNode" { Properties70: { P: "PreRotation", "", "", "",0,90,0
  P: "RotationPivot", "", "", "",1,2,3 P: "Lcl Scaling", "", "", "",2,2,2 } }
Model: 2, "Model::head", "LimbNode" { Properties70: { P: "InheritType", "", "", "",2 } }
Model: 3, "Model::skin", "Mesh" { }
Geometry: 4, "", "Mesh" { Vertices: *9 { a: 0,0,0,1.5,0,0,1,1,0 } PolygonVertexIndex: *3 { a: 0,1,-3 } }
Deformer: 5, "", "Skin" { }
Deformer: 6, "", "Cluster" { Indexes: *2 { a: 0,1 } Weights: *2 { a: 0.5,1 }
  Transform: *16 { a: 1.5,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 } }
AnimationStack: 7, "AnimStack::run", "" { Properties70: { P: "LocalStop", "", "", "",46186158000 } }
AnimationLayer: 8 AnimationCurveNode: 9, "", "" { Properties70: { P: "d|Y", "", "", "",5 } }
AnimationCurve: 10 { KeyTime: *4 { a: 0,500000000,1000000000,2140000000 } KeyValueFloat: *4 { a: 1.5,9,4,2 }
  KeyAttrFlags: *3 { a: 50332680,2,264 } KeyAttrRefCount: *3 { a: 1,1,2 }
  KeyAttrDataFloat: *12 { a: 1065353216,0,218434821,0,0,0,0,0,0,0,0,0 } } }
Connections: { C: "OO",1,0 C: "OO",2,1 C: "OO",3,0 C: "OO",4,3 C: "OO",5,4 C: "OO",6,5 C: "OO",2,6
  C: "OO",8,7 C: "OO",9,8 C: "OP",9,1,"Lcl Rotation" C: "OP",9,2,"Lcl Scaling" C: "OP",10,9,"d|X" })";

template <typename T>
std::string RawBytes(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string Word32(size_t value) { return RawBytes<uint32_t>({static_cast<uint32_t>(value)}); }

std::string Deflated(const std::string& bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size,
           reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return packed.substr(0, size);
}

// Indices are deflated, and other arrays are not.
struct BinaryValueWriter {
  std::string operator()(int64_t value) const { return "L" + RawBytes<int64_t>({value}); }
  std::string operator()(float value) const { return "D" + RawBytes<double>({value}); }
  std::string operator()(absl::string_view text) const {
    return absl::StrCat("S", Word32(text.size()), text);
  }
  std::string operator()(const FbxArray& array) const {
    const auto indices = UnpackTextArray<int32_t>(array);
    const std::string bytes = indices.ok() ? Deflated(RawBytes(*indices))
                                           : RawBytes(UnpackTextArray<float>(array).value());
    return absl::StrCat(indices.ok() ? "i" : "f", Word32(array.count), Word32(indices.ok() ? 1 : 0),
                        Word32(bytes.size()), bytes);
  }
};

void AppendBinaryRecords(const FbxRecord& parent, std::string& file) {
  for (const FbxRecord& record : parent.children) {
    std::string values;
    for (const FbxValue& value : record.values) values += std::visit(BinaryValueWriter(), value);
    const size_t start = file.size();
    file += Word32(0) + Word32(record.values.size()) + Word32(values.size());
    file += static_cast<char>(record.name.size());
    absl::StrAppend(&file, record.name, values);
    AppendBinaryRecords(record, file);
    file.replace(start, sizeof(uint32_t), Word32(file.size()));
  }
}

std::vector<std::string> AsTextAndBinary(const char* text) {
  std::string binary = absl::StrCat(kBinaryFbxMagic, std::string("  \0\x1a\0", 5), Word32(7400));
  AppendBinaryRecords(ParseTextFbx(text).value(), binary);
  return {text, binary};
}

}  // namespace

std::vector<std::string> FbxSeeds() { return AsTextAndBinary(kFbxText); }

std::vector<std::string> FbxCharacterSeeds() { return AsTextAndBinary(kFbxCharacterText); }

}  // namespace hindsight
