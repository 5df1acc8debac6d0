/* The speed limit: our Q-learning in C, with the same draws and the same records, so it ends with the same Q. */

#include <math.h>
#include <stdint.h>

typedef struct {
  int32_t steps, end_step;
  double reward, error;
  int32_t route;
  uint8_t ending, branch;
} Episode;

enum { GOES_ON, REACHED_GOAL, FELL, CUT_OFF };
enum { UNLEARNT = -1, LOOPS = -2, FALLS_IN = -3 };

static uint64_t draw(uint64_t key, uint64_t index) {
  uint64_t bits = key + (index + 1) * 0x9E3779B97F4A7C15u;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
  return bits ^ bits >> 31;
}

static double larger(double first, double second) { return first > second ? first : second; }

static double best_of(const double *row) { return larger(larger(row[0], row[1]), larger(row[2], row[3])); }

static int32_t greedy_route(const uint32_t *target, const uint8_t *ending, const double *q, uint32_t state,
                            uint32_t *seen, uint32_t stamp) {
  for (int32_t steps = 1;; steps++) {
    const double *row = q + 4 * state;
    int best = 0, learnt = 0;
    for (int action = 0; action < 4; action++) {
      learnt |= row[action] != 0 && row[action] != -INFINITY;
      if (row[action] > row[best]) best = action;
    }
    if (seen[state] == stamp) return LOOPS;
    if (!learnt) return UNLEARNT;
    seen[state] = stamp;
    if (ending[4 * state + best]) return ending[4 * state + best] == REACHED_GOAL ? steps : FALLS_IN;
    state = target[4 * state + best];
  }
}

int64_t q_learning(const uint32_t *restrict legal, const uint32_t *restrict target, const double *restrict reward,
                   const uint8_t *restrict ending, double *restrict q, uint32_t *restrict visits,
                   uint8_t *restrict final, uint32_t *restrict last_visit, uint32_t *restrict trail,
                   uint32_t *restrict seen, Episode *restrict episodes, int64_t count, int64_t start, int64_t key,
                   int64_t max_steps, double alpha, double gamma, double epsilon) {
  uint8_t picks[16][12] = {{0}};
  for (int mask = 1; mask < 16; mask++) {
    uint8_t members[4], size = 0;
    for (uint8_t action = 0; action < 4; action++)
      if (mask >> action & 1) members[size++] = action;
    for (int twelfth = 0; twelfth < 12; twelfth++) picks[mask][twelfth] = members[twelfth * size / 12];
  }
  const uint64_t explore_below = epsilon * 4294967296.0;
  int64_t now = 0;
  for (int64_t number = 0; number < count; number++) {
    uint64_t state = start;
    int64_t began = now;
    int ended = GOES_ON;
    double earned = 0;
    while (ended == GOES_ON) {
      uint64_t bits = draw(key, now++), mask = legal[state];
      const double *row = q + 4 * state;
      int explored = (uint32_t)bits < explore_below;
      if (!explored) {
        double best = best_of(row);
        mask = (row[0] >= best) | (row[1] >= best) << 1 | (row[2] >= best) << 2 | (row[3] >= best) << 3;
      }
      uint64_t action = picks[mask][(bits >> 32) * 12 >> 32], move = 4 * state + action, next = target[move];
      ended = ending[move];
      earned += reward[move];
      double value = q[move] + alpha * (reward[move] + gamma * (ended ? 0 : best_of(q + 4 * next)) - q[move]);
      q[move] = fabs(value) < 1e-300 ? 0 : value;
      visits[state]++;
      final[state] = action;
      last_visit[state] = now;
      trail[now & 63] = 2 * state + explored;
      state = next;
      if (ended == GOES_ON && now - began >= max_steps) ended = CUT_OFF;
    }
    int32_t route = greedy_route(target, ending, q, start, seen, number + 1);
    episodes[number] = (Episode){now - began, now, earned, -1, route, ended, 0};
  }
  return now;
}
