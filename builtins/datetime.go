package builtins

import (
	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

func init() {
	register("datetime", func() *value.Module {
		m := value.NewModule("datetime")
		m.Types(datetime.DateType, datetime.TimeType, datetime.DateTimeType,
			datetime.DeltaType, datetime.TZInfoType, datetime.TimezoneType)
		m.Set("UTC", datetime.UTC)
		m.Set("MINYEAR", datetime.MinYear)
		m.Set("MAXYEAR", datetime.MaxYear)
		return m
	})
	register("zoneinfo", func() *value.Module {
		m := value.NewModule("zoneinfo")
		m.Types(datetime.ZoneInfoType, datetime.ZoneNotFoundError)
		return m
	})
}
