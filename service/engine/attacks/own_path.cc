#include "service/engine/attacks/own_path.h"

namespace hindsight {
namespace {

// A shooter's own frame would hold it still, and it did not draw itself from snapshots.
View ViewOfOwnBody(const View& view, Slot shooter) {
  CarrierFrames frames;
  for (const CarrierFrame& frame : view.frames()) {
    if (frame.carrier != shooter) frames.push_back(frame);
  }
  return {view.scene(), {view.seen_us(), view.viewpoint().own_us, {}}, std::move(frames)};
}

}  // namespace

// The eye of an actor that rotates goes round an arc, which is halved until a chord will do.
class OwnPath::Search {
 public:
  Search(const OwnPath& path, const Vec3& point)
      : path_(path), point_(point), nearest_(path.EyeNow()) {}

  const Eye& nearest() const { return nearest_; }

  void Along(const Motion& motion, int64_t from_us, int64_t to_us) {
    Between(motion, EyeAt(motion, from_us), EyeAt(motion, to_us), kMaxHalvings);
  }

 private:
  static constexpr int kMaxHalvings = 6;
  static constexpr double kToleranceMeters = 1e-3;

  // A motion that ends in a teleport ends where it was before, and so must its carrier.
  static int64_t Within(const Motion& motion, int64_t time_us) {
    return std::min(time_us, motion.end_us() - 1);
  }

  Eye EyeAt(const Motion& motion, int64_t time_us) const {
    const Vec3 eye = path_.context_.scene.EyeOf(path_.shooter_, motion.At(time_us));
    const int64_t within_us = Within(motion, time_us);
    const std::optional<Transform> shift = path_.view_.At(within_us).ShiftOf(path_.shooter_);
    return {time_us, shift ? shift->ToParent(eye) : eye};
  }

  void Between(const Motion& motion, const Eye& from, const Eye& to, int halvings_left) {
    const Eye middle = EyeAt(motion, (from.time_us + to.time_us) / 2);
    const double bulge =
        Distance(middle.position, NearestOnSegment(from.position, to.position, middle.position));
    const Vec3 on_chord = NearestOnSegment(from.position, to.position, point_);
    const double gain = Distance(nearest_.position, point_) - Distance(on_chord, point_);
    if (halvings_left == 0 || bulge <= kToleranceMeters * path_.context_.rules.units_per_meter) {
      if (gain > 0) nearest_ = {Within(motion, TimeOnChord(from, to, on_chord)), on_chord};
      return;
    }
    const bool may_come_nearer = gain + 2 * bulge > 0;
    if (!may_come_nearer) return;
    path_.context_.budget.Charge(kEyePathHalvingCost);
    Between(motion, from, middle, halvings_left - 1);
    Between(motion, middle, to, halvings_left - 1);
  }

  static int64_t TimeOnChord(const Eye& from, const Eye& to, const Vec3& point) {
    const double length = Distance(from.position, to.position);
    const double share = length > 0 ? std::min(Distance(from.position, point) / length, 1.0) : 0;
    return from.time_us +
           static_cast<int64_t>(share * static_cast<double>(to.time_us - from.time_us));
  }

  const OwnPath& path_;
  Vec3 point_;
  Eye nearest_;
};

OwnPath::OwnPath(FrameContext& context, const Actor& shooter, const View& view)
    : context_(context),
      shooter_(shooter),
      view_(ViewOfOwnBody(view, context.actors.SlotOf(shooter))) {}

OwnPath::Eye OwnPath::EyeNow() const {
  const int64_t now_us = context_.clock.now_us;
  const std::optional<PosedBody> pose = PoseAt(now_us);
  HINDSIGHT_ASSERT(pose.has_value());
  return {now_us, pose ? context_.scene.EyeOf(shooter_, *pose) : Vec3{}};
}

OwnPath::Eye OwnPath::EyeNearestTo(const Vec3& point) const {
  Search search(*this, point);
  context_.scene.ForEachMotion(shooter_, view_.seen_us(), context_.clock.now_us,
                               [&](const Motion& motion, int64_t from_us, int64_t to_us) {
                                 search.Along(motion, from_us, to_us);
                               });
  return search.nearest();
}

}  // namespace hindsight
