package dse

import (
	"context"
	"errors"
	"time"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

// Expect is NewPlan with the time that the run will take, from a trial of a few seconds on designs drawn at random.
// It counts on no journal, on every evaluation that is allowed, and on screening to save none.
func Expect(ctx context.Context, study *spaces.Study, o Options) (Plan, error) {
	x, err := newExploration(study, Options{Workers: o.Workers}, eval.Options{})
	if err != nil {
		return Plan{}, err
	}
	start := time.Now()
	sample, err := x.space.draw(ctx)
	if err != nil {
		return Plan{}, err
	}
	decoding := time.Since(start).Seconds() / float64(len(sample))
	surveying, err := timeSurvey(ctx, x, sample, decoding)
	if err != nil {
		return Plan{}, err
	}
	simulating, err := timeSimulations(ctx, x, sample)
	if err != nil {
		return Plan{}, err
	}
	p := x.plan
	p.Seconds = surveying.seconds + simulating.seconds
	p.Rough = surveying.rough || simulating.rough
	if p.timed {
		p.Seconds = min(p.Seconds, study.Search.Time.Seconds())
	}
	return p, nil
}

// forecast is the time that a phase will take. rough says that its trial was cut short.
type forecast struct {
	seconds float64
	rough   bool
}

// timeSurvey is given the seconds that it takes to decode and to fit one design.
func timeSurvey(ctx context.Context, x *exploration, sample []*eval.Candidate, decoding float64) (forecast, error) {
	if !x.plan.estimates {
		return forecast{}, nil
	}
	estimate := func(ctx context.Context, c *eval.Candidate) (bool, error) {
		_, err := x.estimator.Outlook(ctx, c, false)
		return true, err
	}
	first, err := try(ctx, sample, estimate)
	if err != nil {
		return forecast{}, err
	}
	again, err := try(ctx, sample[:first.tried], estimate) // now that their routes are walked
	if err != nil {
		return forecast{}, err
	}
	_, total := x.plan.surveySize()
	designs := float64(total)
	walks := min(networksBehind(sample), designs, mostNetworks)
	shared := float64(walks*first.seconds) + float64(designs*again.seconds)
	return forecast{seconds: shared/float64(x.workers) + float64(designs*decoding), rough: first.cut}, nil
}

func timeSimulations(ctx context.Context, x *exploration, sample []*eval.Candidate) (forecast, error) {
	var seed eval.Sampling // of the latest design that was simulated
	timed, err := try(ctx, sample, func(ctx context.Context, c *eval.Candidate) (bool, error) {
		r, err := x.space.evaluator.Evaluate(ctx, c.Over(1))
		if r.Simulated {
			seed = r.Sampling
		}
		return r.Simulated || r.Status == model.OK, err
	})
	if err != nil {
		return forecast{}, err
	}
	designs := x.plan.SpaceSize * float64(timed.counted) / float64(max(1, timed.tried))
	if x.plan.Evaluations > 0 {
		designs = min(designs, float64(x.plan.Evaluations))
	}
	designs = max(1, designs)
	runs := designs
	if seed.Repeated && x.study.Sample()[0].Simulation.Replicates == 0 {
		affordable := eval.RepeatWork / (designs * float64(max(1, seed.Work)))
		seeds := min(max(affordable, 2), eval.GrantedSeeds)
		seedsTimed := max(1, seed.Seeds, seed.Needed) // the trial has run those that constraints need
		runs *= max(1, seeds/float64(seedsTimed))
	}
	return forecast{seconds: runs * timed.seconds / min(float64(x.workers), designs), rough: timed.cut}, nil
}

// draw returns designs picked at random, the same each time.
func (s space) draw(ctx context.Context) (sample []*eval.Candidate, _ error) {
	const size = 2000
	collect := func(_ context.Context, batch []search.Genome) ([]search.Score, error) {
		for _, genome := range batch {
			sample = append(sample, s.resolve(s.decode(genome)))
		}
		return make([]search.Score, len(batch)), nil
	}
	problem := search.Problem{Genes: s.study.Genes(), Evaluate: collect}
	_, err := search.Random(ctx, problem, search.Options{Evaluations: size, Seed: 1})
	return sample, err
}

// networksBehind estimates how many a space has from how many its sample has only once or twice (Chao, 1984).
func networksBehind(sample []*eval.Candidate) float64 {
	counts := map[string]int{}
	times := map[int]float64{}
	for _, c := range sample {
		counts[networkOf(c)]++
	}
	for _, count := range counts {
		times[count]++
	}
	return float64(len(counts)) + times[1]*(times[1]-1)/(2*(times[2]+1))
}

// trial is the outcome of timing some work. seconds is that of one design that counts; with cut, none finished.
type trial struct {
	tried, counted int
	seconds        float64
	cut            bool
}

// timedWork works on one design, and says whether that counts: one that is dismissed at once does not.
type timedWork func(context.Context, *eval.Candidate) (counts bool, _ error)

// try works through a sample for about a second, and for a few at most.
func try(ctx context.Context, sample []*eval.Candidate, work timedWork) (t trial, _ error) {
	const enough, longest = time.Second, 4 * time.Second
	const most = 24
	limited, cancel := context.WithTimeout(ctx, longest)
	defer cancel()
	start := time.Now()
	isDone := func() bool { return t.counted >= most || t.counted > 0 && time.Since(start) >= enough }
	for ; t.tried < len(sample) && !isDone(); t.tried++ {
		counts, err := work(limited, sample[t.tried])
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			counts = true
			t.cut = t.counted == 0
		} else if err != nil {
			return t, err
		}
		if counts {
			t.counted++
		}
	}
	t.seconds = time.Since(start).Seconds() / float64(max(1, t.counted))
	return t, nil
}
