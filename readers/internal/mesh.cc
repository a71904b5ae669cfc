// OBJ, glTF, STL and PLY meshes, through assimp.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <span>
#include <utility>

#include <assimp/DefaultIOSystem.h>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/ProgressHandler.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include "talus/io/internal/file.h"
#include "talus/io/internal/text.h"
#include "talus/readers/internal/contents.h"
#include "talus/readers/internal/lines.h"
#include "talus/readers/internal/mesh_text.h"

namespace talus::internal {
namespace {

using Matrix = aiMatrix4x4t<double>;

/// Gives assimp the mesh from memory, and the files that it names only if they are regular ones.
class Files final : public Assimp::IOSystem {
 public:
  Files(std::string name, std::string_view bytes) : name_(std::move(name)), bytes_(bytes) {}

  char getOsSeparator() const override { return disk_.getOsSeparator(); }
  void Close(Assimp::IOStream* file) override { delete file; }

  bool Exists(const char* name) const override {
    std::error_code ignored;
    return std::filesystem::is_regular_file(name, ignored);
  }

  Assimp::IOStream* Open(const char* name, const char* mode) override {
    if (name == name_)
      return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes_.data()),
                                        bytes_.size());
    return Exists(name) ? disk_.Open(name, mode) : nullptr;
  }

 private:
  std::string name_;
  std::string_view bytes_;
  Assimp::DefaultIOSystem disk_;
};

/// Passes on how far assimp has read, as the second half of the reading.
class ReadProgress final : public Assimp::ProgressHandler {
 public:
  explicit ReadProgress(const Reading& reading) : reading_(reading) {}

  bool Update(float done) override {
    if (done > done_) reading_.report(0.5 + 0.5 * (done_ = std::min(done, 1.0F)));
    return true;
  }

 private:
  const Reading& reading_;
  float done_ = 0;
};

/// glTF's colours are linear. The other formats' are as a screen shows them.
Color to_color(const aiColor4D& color, bool is_linear) {
  const auto channel = [&](float value) {
    const float share = value > 0 ? std::min(value, 1.0F) : 0;
    return static_cast<std::uint8_t>(
        std::lround(255 * (is_linear ? std::pow(share, 1 / 2.2F) : share)));
  };
  return {channel(color.r), channel(color.g), channel(color.b)};
}

int difference(const Color& a, const Color& b) {
  return std::abs(a.red - b.red) + std::abs(a.green - b.green) + std::abs(a.blue - b.blue);
}

/// Turns a scene's nodes into one mesh.
class Flattener {
 public:
  Flattener(Reading& reading, const aiScene& scene, bool is_linear)
      : reading_(reading), scene_(scene), is_linear_(is_linear) {
    find_uses();
    number_materials();
  }

  /// `exact` replaces the vertices of a scene of one mesh, if there are as many.
  Model flatten(const Point& centre, std::vector<Point> exact) && {
    const bool is_exact = uses_.size() == 1 && uses_[0].mesh->mNumVertices == exact.size();
    for (const Use& use : uses_) {
      add_triangles(use);
      if (!is_exact) add_vertices(use, centre);
    }
    if (is_exact) model_.vertices = std::move(exact);
    if (model_.triangles.empty()) throw Error("the file holds no triangle");
    if (skipped_ > 0)
      reading_.warnings.push_back("its " + std::to_string(skipped_) +
                                  " lines and points are left out");
    if (by_vertex_)
      model_ = {std::move(model_.vertices), std::move(model_.triangles),
                std::move(model_.materials), vertex_colors_.colors()};
    if (model_.colors.size() <= 1) model_.materials = {};
    return std::move(model_);
  }

 private:
  struct Use {
    const aiMesh* mesh;
    Matrix placement;
  };

  void find_uses() {
    Budget faces("the scene has", kMaxItems, "triangles");
    Budget vertices("the scene has", 3 * kMaxItems, "vertices");
    std::vector<std::pair<const aiNode*, Matrix>> left = {{scene_.mRootNode, {}}};
    while (!left.empty()) {
      const aiNode& node = *left.back().first;
      const Matrix placement = left.back().second * Matrix(node.mTransformation);
      left.pop_back();
      for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
        uses_.push_back({scene_.mMeshes[index], placement});
        faces.spend(uses_.back().mesh->mNumFaces);
        vertices.spend(uses_.back().mesh->mNumVertices);
      }
      for (unsigned i = node.mNumChildren; i > 0; --i)
        left.emplace_back(node.mChildren[i - 1], placement);
    }
  }

  /// Those in use, in the file's order. Past 255, each joins the one that is nearest in colour.
  void number_materials() {
    constexpr std::size_t kMostMaterials = 255;
    for (const Use& use : uses_) numbers_[use.mesh->mMaterialIndex] = kAir;
    for (auto& [index, number] : numbers_) {
      const aiMaterial& material = *scene_.mMaterials[index];
      const std::string name = material.GetName().C_Str();
      aiColor4D diffuse(0.7F, 0.68F, 0.63F, 1);
      if (name != AI_DEFAULT_MATERIAL_NAME) material.Get(AI_MATKEY_COLOR_DIFFUSE, diffuse);
      const Color color = to_color(diffuse, is_linear_);
      auto kept = model_.colors.end();
      if (model_.colors.size() < kMostMaterials) {
        kept = model_.colors.insert(kept, color);
        model_.names.push_back(name == AI_DEFAULT_MATERIAL_NAME ? "" : name);
      } else {
        kept = std::ranges::min_element(
            model_.colors, {}, [&](const Color& other) { return difference(color, other); });
      }
      number = static_cast<Material>(kept - model_.colors.begin() + 1);
    }
    if (numbers_.size() > kMostMaterials) {
      reading_.warnings.push_back("it has " + std::to_string(numbers_.size()) +
                                  " materials, so those past 255 join the nearest in colour");
    }
    by_vertex_ = numbers_.size() == 1 && std::ranges::all_of(uses_, [](const Use& use) {
                   return use.mesh->HasVertexColors(0);
                 });
  }

  void add_triangles(const Use& use) {
    const auto first = static_cast<std::uint32_t>(model_.vertices.size());
    const bool mirrored = use.placement.Determinant() < 0;
    const Material material = numbers_[use.mesh->mMaterialIndex];
    for (const aiFace& face : std::span(use.mesh->mFaces, use.mesh->mNumFaces)) {
      if (face.mNumIndices != 3) {
        ++skipped_;
        continue;
      }
      const unsigned* const indices = face.mIndices;
      model_.triangles.push_back({first + indices[0], first + indices[mirrored ? 2 : 1],
                                  first + indices[mirrored ? 1 : 2]});
      model_.materials.push_back(
          by_vertex_ ? vertex_colors_.add(to_color(use.mesh->mColors[0][indices[0]], is_linear_))
                     : material);
    }
  }

  void add_vertices(const Use& use, const Point& centre) {
    for (const aiVector3D& vertex : std::span(use.mesh->mVertices, use.mesh->mNumVertices)) {
      const aiVector3t<double> placed = use.placement * aiVector3t<double>(vertex);
      model_.vertices.push_back(centre + Point{placed.x, placed.y, placed.z});
    }
  }

  Reading& reading_;
  const aiScene& scene_;
  bool is_linear_;
  std::vector<Use> uses_;
  std::map<unsigned, Material> numbers_;
  /// The scene has one material, and its vertices have colours, which then give the materials.
  bool by_vertex_ = false;
  ColorMaterials vertex_colors_;
  std::size_t skipped_ = 0;
  Model model_;
};

/// A binary STL file is known by its size, since its header too may start with "solid".
bool is_binary_stl(std::string_view bytes) {
  constexpr std::size_t kHeaderBytes = 84;
  if (bytes.size() < kHeaderBytes) return false;
  std::uint32_t count = 0;
  std::memcpy(&count, &bytes[kHeaderBytes - sizeof count], sizeof count);
  const std::uint64_t size = kHeaderBytes + std::uint64_t{50} * count;
  if (size == bytes.size() || bytes.find('\0') == std::string_view::npos ||
      bytes.starts_with("\xFF\xFE"))
    return size == bytes.size();
  throw Error("it has " + std::to_string(bytes.size()) + " bytes, and a binary STL file of its " +
              std::to_string(count) + " triangles has " + std::to_string(size));
}

/// Checks a format that is text, and returns the point that its vertices now count from.
Point prepare_text(const std::filesystem::path& path, std::string& bytes) {
  const bool is_obj = has_extension(path, ".obj");
  if (!is_obj && (!has_extension(path, ".stl") || is_binary_stl(bytes))) return {};
  require_text(bytes);
  if (is_obj) return centre_vertices(bytes, "v");
  bytes = lower_case(std::move(bytes));
  if (const std::size_t end = bytes.rfind("endsolid");
      end == std::string::npos ||
      bytes.find("vertex ", bytes.find_first_of("\r\n", end)) != std::string::npos) {
    throw Error("the file is cut short, or is no STL file: it must end with \"endsolid\"");
  }
  return centre_vertices(bytes, "vertex");
}

}  // namespace

Model read_mesh(Reading& reading, std::string bytes, std::vector<Point> exact) {
  const Point centre = prepare_text(reading.path, bytes);
  reading.report(0.5);
  Assimp::Importer importer;
  importer.SetIOHandler(new Files(reading.path.string(), bytes));
  importer.SetProgressHandler(new ReadProgress(reading));
  const aiScene* const scene = importer.ReadFile(
      reading.path.string(), aiProcess_ValidateDataStructure | aiProcess_Triangulate);
  if (scene == nullptr)
    throw Error(std::string("not a readable mesh: ") + importer.GetErrorString());
  if (scene->mRootNode == nullptr) throw Error("the file holds no triangle");
  const bool is_gltf = has_extension(reading.path, ".gltf") || has_extension(reading.path, ".glb");
  return Flattener(reading, *scene, is_gltf).flatten(centre, std::move(exact));
}

}  // namespace talus::internal
